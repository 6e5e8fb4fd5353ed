"""A classifier over pooled token vectors: after one reading, a transition is a few additions."""

from collections.abc import Sequence
from typing import Any

import numpy
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, linear, pad

from ..inventories import InventoryBias
from .classifier import Classifier
from .layout import DOCUMENT, PARAGRAPH, Layout, Units
from .slots import (
    EDU_SLOTS,
    FEATURE_VALUES,
    FEATURES,
    OWNERS,
    PRODUCT_WIDTH,
    HostClassifier,
    Slots,
    TorchClassifier,
)
from .transitions import Action

EDU_LAYOUTS = 32
BLOCK_EDUS = 1024  # projected at once, so that a long document needs no second table


class EduReader(nn.Module):
    """An EDU is its first, last and mean token vector, read in context by a BiLSTM."""

    def __init__(self, input_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Linear(3 * input_width, width)
        self.layouts = nn.Embedding(EDU_LAYOUTS, width)
        self.lstm = nn.LSTM(width, width // 2, 2, bidirectional=True, dropout=dropout)
        self.norms = nn.ModuleList([nn.LayerNorm(width), nn.LayerNorm(width)])
        self.end = nn.Parameter(torch.zeros(1, width))
        self.dropout = nn.Dropout(dropout)
        nn.init.normal_(self.layouts.weight, std=0.2)

    def forward(self, pooled: Tensor, layouts: Tensor) -> Tensor:
        """A row for each EDU, then one for the empty queue."""
        if not len(pooled):
            return self.end
        edus = self.norms[0](self.project(self.dropout(pooled)) + self.layouts(layouts))
        context, _ = self.lstm(self.dropout(edus))
        return torch.cat([self.norms[1](edus + 3 * context), self.end])


class Decider(nn.Module):
    """From the vectors of S2, S1 and the queue, their products and the layout, to logits.

    `HostClassifier` computes the same in NumPy.
    """

    def __init__(self, hidden_width: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(FEATURES * FEATURE_VALUES, hidden_width, mode="sum")
        self.products = nn.Linear(3 * PRODUCT_WIDTH, hidden_width)
        self.dropout = nn.Dropout(dropout)
        self.actions = nn.Linear(hidden_width, len(Action))
        self.relations = nn.Linear(hidden_width, labels)
        nn.init.normal_(self.features.weight, std=0.05)

    def forward(self, spans: Tensor, features: Tensor | None) -> tuple[Tensor, Tensor]:
        factors, terms = spans[..., :PRODUCT_WIDTH], spans[..., PRODUCT_WIDTH:]
        hidden = terms.sum(1) + self.products((factors * factors.roll(1, 1)).flatten(1))
        if features is not None:
            hidden = hidden + self.features(features)
        hidden = self.dropout(gelu(hidden))
        return self.actions(hidden), self.relations(hidden)


class Voter(nn.Module):
    def __init__(self, input_width: int, labels: int, width: int, dropout: float) -> None:
        super().__init__()
        self.reader = EduReader(input_width, width, dropout)
        self.slots = nn.Linear(width, len(OWNERS) * (PRODUCT_WIDTH + width), bias=False)
        self.decider = Decider(width, labels, dropout)
        self.dropout = nn.Dropout(dropout)
        nn.init.normal_(self.slots.weight, std=(width * len(OWNERS)) ** -0.5)

    def forward(self, documents: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
        """What each EDU adds in each slot.

        The mean slots hold the sum over all earlier EDUs, so a mean is a difference of two rows.
        """
        rows = sum(len(pooled) + 1 for pooled, _ in documents)
        table = self.slots.weight.new_empty(rows, self.slots.out_features)
        cut, start = self.slots.out_features // len(OWNERS) * EDU_SLOTS, 0
        for document in documents:  # one by one, so that none affects another's digits
            edus = self.dropout(self.reader(*document))
            earlier = pad(edus[:-1].cumsum(0), (0, 0, 1, 0))
            for own, sums in zip(edus.split(BLOCK_EDUS), earlier.split(BLOCK_EDUS), strict=True):
                end = start + len(own)
                table[start:end, :cut] = linear(own, self.slots.weight[:cut])
                table[start:end, cut:] = linear(sums, self.slots.weight[cut:])
                start = end
        return table.view(rows * len(OWNERS), -1)


class PooledNetwork(nn.Module):
    def __init__(
        self,
        *,
        input_width: int,
        labels: int,
        width: int,
        voters: int,
        dropout: float,
        layout_features: bool,
        inventories: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self.inventory_bias = InventoryBias(inventories, input_width)
        self.voters: Any = nn.ModuleList(
            [Voter(input_width, labels, width, dropout) for _ in range(voters)]
        )
        self.layout_features = layout_features

    def forward(self, documents: Sequence[Units], vectors: Sequence[Tensor]) -> Classifier:
        inputs = [self._pool(*pair) for pair in zip(documents, vectors, strict=True)]
        tables = [voter(inputs) for voter in self.voters]
        deciders = [voter.decider for voter in self.voters]
        slots = Slots(Layout(documents), self.layout_features)
        return (TorchClassifier if self.training else HostClassifier)(slots, tables, deciders)

    def _pool(self, units: Units, vectors: Tensor) -> tuple[Tensor, Tensor]:
        vectors = self.inventory_bias(units.doc, vectors)
        tokens = torch.as_tensor(units.words.tokens, device=vectors.device)
        edges = torch.as_tensor(units.edges, device=vectors.device)
        means = nn.functional.embedding_bag(tokens, vectors, edges[:-1], mode="mean")
        pooled = torch.cat([vectors[tokens[edges[:-1]]], vectors[tokens[edges[1:] - 1]], means], 1)
        opens = units.opens[:, :DOCUMENT]
        has_breaks = numpy.full(len(units), opens[1:-1, PARAGRAPH].any())
        bits = numpy.column_stack([opens[:-1], opens[1:], has_breaks]) * self.layout_features
        return pooled, torch.as_tensor(bits @ (1 << numpy.arange(5)), device=vectors.device)

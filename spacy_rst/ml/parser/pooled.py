"""The default parser network, which scores transitions from pooled token vectors.

It reads a document once, and tabulates what each EDU contributes in each slot of a focus (see
`slots`). A transition then costs a few lookups and one small layer, not a pass of the encoder.
"""

from collections.abc import Sequence
from copy import deepcopy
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
    NumpyClassifier,
    Slots,
    TorchClassifier,
)
from .transitions import Action

EDU_LAYOUTS = 32  # the combinations of five flags; see `PooledNetwork._pool`
BLOCK_EDUS = 1024  # projected at once, so that a long document needs no second table


class EduReader(nn.Module):
    """Turns a document's pooled EDU vectors into vectors in context, with a BiLSTM."""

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
        """Read the EDUs of one document.

        pooled: each EDU's first, last and mean token vector, of shape (EDUs, 3 * input_width).
        layouts: each EDU's layout code, of shape (EDUs,).
        Returns vectors of shape (EDUs + 1, width). The last stands for the empty queue.
        """
        if not len(pooled):
            return self.end
        edus = self.norms[0](self.project(self.dropout(pooled)) + self.layouts(layouts))
        context, _ = self.lstm(self.dropout(edus).to(self.lstm.weight_ih_l0.dtype))
        return torch.cat([self.norms[1](edus + 3 * context.to(edus.dtype)), self.end])

    def without_tf32(self) -> "EduReader":
        """Return a copy whose LSTM runs in double precision, for predicting on a GPU.

        By default cuDNN rounds an LSTM's 32-bit operands to TF32, which has about three digits.
        torch's switch for that is shared by all threads, so it is left to the user.
        """
        reader = deepcopy(self)
        reader.lstm.double()
        return reader


class Decider(nn.Module):
    """Scores actions and labels from the vectors of S2, S1 and the queue, and the layout.

    `NumpyClassifier` repeats this computation, so change the two together.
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
        """Return action logits of shape (foci, actions) and label logits of shape (foci, labels).

        spans: of shape (foci, 3, PRODUCT_WIDTH + hidden_width), for S2, S1 and the queue. The first
            PRODUCT_WIDTH values of the three are multiplied in pairs, and the rest are summed.
        features: embedding indices of shape (foci, FEATURES), or None without layout features.
        """
        factors, terms = spans[..., :PRODUCT_WIDTH], spans[..., PRODUCT_WIDTH:]
        hidden = terms.sum(1) + self.products((factors * factors.roll(1, 1)).flatten(1))
        if features is not None:
            hidden = hidden + self.features(features)
        hidden = self.dropout(gelu(hidden))
        return self.actions(hidden), self.relations(hidden)


class Voter(nn.Module):
    """One member of the parser's ensemble, which shares only its input with the others."""

    def __init__(self, input_width: int, labels: int, width: int, dropout: float) -> None:
        super().__init__()
        self.reader = EduReader(input_width, width, dropout)
        self.slots = nn.Linear(width, len(OWNERS) * (PRODUCT_WIDTH + width), bias=False)
        self.decider = Decider(width, labels, dropout)
        self.dropout = nn.Dropout(dropout)
        nn.init.normal_(self.slots.weight, std=(width * len(OWNERS)) ** -0.5)

    def forward(self, documents: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
        """Tabulate what each EDU contributes in each slot.

        The slots for a span's mean hold prefix sums over the EDUs, so the sum over any span is the
        difference of two rows.

        documents: for each document, the two arguments of `EduReader.forward`.

        Returns a table of shape (rows * slots, PRODUCT_WIDTH + width), with rows as in `Layout`.
        """
        rows = sum(len(pooled) + 1 for pooled, _ in documents)
        table = self.slots.weight.new_empty(rows, self.slots.out_features)
        cut, start = self.slots.out_features // len(OWNERS) * EDU_SLOTS, 0
        reader = self.reader.without_tf32() if table.is_cuda and not self.training else self.reader
        for document in documents:  # one by one, so that no result depends on the batch
            edus = self.dropout(reader(*document))
            earlier = pad(edus[:-1].cumsum(0), (0, 0, 1, 0))
            for block, sums in zip(edus.split(BLOCK_EDUS), earlier.split(BLOCK_EDUS), strict=True):
                end = start + len(block)
                table[start:end, :cut] = linear(block, self.slots.weight[:cut])
                table[start:end, cut:] = linear(sums, self.slots.weight[cut:])
                start = end
        return table.view(rows * len(OWNERS), -1)


class PooledNetwork(nn.Module):
    """The network of `spacy_rst.PooledParser.v1`.

    input_width: the width of the token vectors.
    labels: the number of labels, in all inventories together.
    width: the width of the EDU vectors and of the hidden layer.
    voters: the size of the ensemble.
    layout_features: whether it sees sentence and paragraph boundaries, and lengths.
    inventories: the names of the treebanks that it learns beside the default one.
    """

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
        """Read a batch, and return the classifier for its parser states.

        vectors: for each document, a tensor of shape (tokens, input_width).
        """
        inputs = [self._pool(*pair) for pair in zip(documents, vectors, strict=True)]
        tables = [voter(inputs) for voter in self.voters]
        deciders = [voter.decider for voter in self.voters]
        slots = Slots(Layout(documents), self.layout_features)
        return (TorchClassifier if self.training else NumpyClassifier)(slots, tables, deciders)

    def _pool(self, units: Units, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Return the arguments of `EduReader.forward` for one document.

        The bits of a layout code tell whether the EDU starts a sentence and a paragraph, whether it
        ends them, and whether the document has any paragraph break.
        """
        vectors = self.inventory_bias(units.doc, vectors)
        tokens = torch.as_tensor(units.words.tokens, device=vectors.device)
        edges = torch.as_tensor(units.edges, device=vectors.device)
        means = nn.functional.embedding_bag(tokens, vectors, edges[:-1], mode="mean")
        pooled = torch.cat([vectors[tokens[edges[:-1]]], vectors[tokens[edges[1:] - 1]], means], 1)
        opens = units.opens[:, :DOCUMENT]
        has_breaks = numpy.full(len(units), opens[1:-1, PARAGRAPH].any())
        bits = numpy.column_stack([opens[:-1], opens[1:], has_breaks]) * self.layout_features
        return pooled, torch.as_tensor(bits @ (1 << numpy.arange(5)), device=vectors.device)

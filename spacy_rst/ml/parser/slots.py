"""The classifiers of the pooled network, which score a state by looking up rows in its tables.

A slot is a place that an EDU or a span can take in a focus, such as the last EDU of S2. A table
says what each EDU contributes in each slot, and `Voter.forward` makes one for each voter.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy
import torch
from torch import Tensor
from torch.nn.functional import gelu

from ...doc.words import Indices
from .classifier import Logits
from .layout import DOCUMENT, LENGTH_BOUNDS, LENGTH_FEATURES, PAPER_FEATURES, Layout
from .transitions import Action

EDU_SLOTS = 7  # the first, last and head EDUs of S2 and of S1; the queue's front
# Then four means: S2, S1, and the queue up to the end of its sentence and of its paragraph.
OWNERS = [0, 0, 0, 1, 1, 1, 2, 0, 1, 2, 2]  # whether a slot adds to S2, S1 or the queue
FEATURES = PAPER_FEATURES + LENGTH_FEATURES
FEATURE_VALUES = len(LENGTH_BOUNDS) + 1
PRODUCT_WIDTH = 64

# A mean is the difference of two rows, so its slot is read twice.
_READ = numpy.r_[: len(OWNERS), EDU_SLOTS : len(OWNERS)]
_OWNED = numpy.eye(3)[:, numpy.array(OWNERS)[_READ]]
# The EDU of each EDU slot is a column of the focus, less one where it is a subtree's last.
_EDUS, _BEFORE = numpy.array([[0, 1, 3, 1, 2, 4, 2], [0, 1, 0, 0, 1, 0, 0]])
_STARTS = numpy.array([0, 1, 2, 2])  # the column of the focus at which each mean starts
_FIRST_VALUES = numpy.arange(FEATURES) * FEATURE_VALUES  # each feature's first embedding


@dataclass
class Slots:
    """Finds the table rows and the features that describe a focus in a batch."""

    layout: Layout
    layout_features: bool

    def read(self, foci: Indices) -> tuple[Indices, numpy.ndarray, Indices | None]:
        """Return what to look up for `foci`, of shape (foci, 5).

        A focus reads 15 rows of a table: one for each of its 7 EDUs, and two prefix sums for each
        of its 4 means. The result has three arrays:

        rows: the indices of those rows, of shape (foci, 15).
        weights: they mix the rows into vectors for S2, S1 and the queue, of shape (foci, 3, 15).
        features: embedding indices of shape (foci, FEATURES), or None without layout features.
        """
        layout, edus, starts = self.layout, foci[:, _EDUS] - _BEFORE, foci[:, _STARTS]
        ends = numpy.concatenate([foci[:, 1:3], layout.ends[foci[:, 2], :DOCUMENT]], 1)
        features = None
        if self.layout_features:
            values = layout.paper_features(foci), layout.length_features(foci)
            features = numpy.concatenate(values, 1) + _FIRST_VALUES
        else:
            ends[:, 2:] = starts[:, 2:]
        rows = numpy.concatenate([edus, ends, starts], 1) * len(OWNERS) + _READ
        shares = 1 / numpy.maximum(ends - starts, 1)
        weights = numpy.concatenate([numpy.ones(edus.shape), shares, -shares], 1)
        return rows, weights[:, None] * _OWNED, features


class TorchClassifier:
    """The `Classifier` for training, which gradients pass through.

    tables: for each voter, a tensor of shape (rows * slots, PRODUCT_WIDTH + width).
    deciders: each voter's `Decider`.
    """

    batch_size = 1

    def __init__(self, slots: Slots, tables: Sequence[Tensor], deciders: Sequence[Any]) -> None:
        self.layout, self.slots = slots.layout, slots
        self.voters = list(zip(tables, deciders, strict=True))

    @cached_property
    def _without_gradients(self) -> "NumpyClassifier":
        return NumpyClassifier(self.slots, *zip(*self.voters, strict=True))

    def __call__(self, foci: Indices) -> Logits:
        if not torch.is_grad_enabled():  # it samples a derivation, a step at a time
            return self._without_gradients(foci)
        device = self.voters[0][0].device
        rows, shares, values = self.slots.read(foci)
        indices = torch.as_tensor(rows.ravel(), device=device)
        mixing = torch.as_tensor(shares, dtype=torch.float32, device=device)
        features = None if values is None else torch.as_tensor(values, device=device)
        votes = [
            decider(mixing @ table.index_select(0, indices).unflatten(0, rows.shape), features)
            for table, decider in self.voters
        ]
        return Logits(*(torch.stack(kind) for kind in zip(*votes, strict=True)))


class NumpyClassifier:
    """The `Classifier` for prediction. It takes the same arguments as `TorchClassifier`.

    It runs in NumPy, since a decision is so small that torch's overhead, or a GPU's, would outweigh
    it. It uses double precision, because in single precision a product's last digits depend on the
    size of the batch.
    """

    batch_size = 64

    def __init__(self, slots: Slots, tables: Sequence[Tensor], deciders: Sequence[Any]) -> None:
        def stacked(part: str, *names: str) -> numpy.ndarray:
            joined = [torch.cat([d.get_parameter(f"{n}.{part}") for n in names]) for d in deciders]
            return torch.stack(joined).detach().cpu().numpy()

        def layer(*names: str) -> tuple[numpy.ndarray, numpy.ndarray]:
            weights, biases = stacked("weight", *names), stacked("bias", *names)
            return weights.astype(float).transpose(0, 2, 1), biases[:, None]

        self.layout, self.slots = slots.layout, slots
        self.tables = [table.detach().cpu().numpy() for table in tables]
        self.features = stacked("weight", "features")
        self.products, self.outputs = layer("products"), layer("actions", "relations")

    def __call__(self, foci: Indices) -> Logits:
        rows, shares, features = self.slots.read(foci)
        spans = numpy.array([shares @ table[rows].astype(float) for table in self.tables])
        factors, terms = spans[..., :PRODUCT_WIDTH], spans[..., PRODUCT_WIDTH:]
        pairs = (factors * factors[:, :, [2, 0, 1]]).reshape(*spans.shape[:2], -1)
        hidden = terms.sum(2) + pairs @ self.products[0] + self.products[1]
        if features is not None:
            hidden += self.features.take(features, axis=1).sum(2)
        logits = gelu(torch.from_numpy(hidden)).numpy() @ self.outputs[0] + self.outputs[1]
        return Logits(*torch.from_numpy(logits).tensor_split([len(Action)], dim=-1))

"""What a stack asks of its members and metalearners."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy
from numpy.typing import NDArray

from .features import Features

WordLabels = NDArray[numpy.int64]  # one a word: 0 for most, 1 for a start, 2 inside a connective
Floats = NDArray[numpy.float32]


@runtime_checkable
class Member(Protocol):
    """A member may also have `tune(docs, labels, dev_docs, dev_labels)`, which is called once."""

    def fit(self, docs: Sequence[Features], labels: Sequence[WordLabels], n_labels: int) -> None:
        """Learn afresh. This is called once a fold, so nothing may survive from the last call."""

    def predict(self, doc: Features) -> Floats:
        """A row a word: each label's probability, then any further evidence."""

    def to_bytes(self) -> bytes: ...

    def from_bytes(self, data: bytes) -> None: ...


@runtime_checkable
class Metalearner(Protocol):
    def fit(self, table: Floats, labels: WordLabels, n_labels: int) -> None:
        """Learn afresh. The first `n_labels` columns are the members' pooled log-probabilities."""

    def predict(self, table: Floats) -> Floats:
        """Each label's probability for each row."""

    def to_bytes(self) -> bytes: ...

    def from_bytes(self, data: bytes) -> None: ...


def binary(probabilities: NDArray, *evidence: NDArray) -> Floats:
    """A member's answer, from the probability that each word is a start."""
    positive = numpy.asarray(probabilities, numpy.float32)
    return numpy.column_stack([1 - positive, positive, *evidence]).astype(numpy.float32)

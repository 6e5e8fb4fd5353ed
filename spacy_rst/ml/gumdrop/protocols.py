"""The interfaces that a stack needs of its members and metalearners."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

import numpy
from numpy.typing import NDArray

from .features import Documents, Features

# The keys that `Stack.opinions` adds to the members' names, and those of a stacked tagger's bytes.
HEAD, STACK = "transformer", "stack"

WordLabels = NDArray[numpy.int64]  # of shape (words,): 1 for a start, 2 inside a connective, or 0
GoldLabels = Sequence[WordLabels]  # for each of the `Documents`
Floats = NDArray[numpy.float32]


@runtime_checkable
class Member(Protocol):
    """One of a stack's base models, which labels each word of a document.

    A member may also have a method `tune(docs, labels, dev_docs, dev_labels)` to choose its
    settings. The stack calls that once, before the first `fit`.
    """

    def fit(self, docs: Documents, labels: GoldLabels, n_labels: int) -> None:
        """Train from scratch. This is called once a fold, so nothing may stay from the last call.

        labels: for each document, its gold labels, of shape (words,) and below `n_labels`.
        """

    def predict(self, doc: Features) -> Floats:
        """Return an array of shape (words, labels + extra).

        The first columns are the labels' probabilities. Any extra ones are further evidence for the
        metalearner.
        """

    def to_bytes(self) -> bytes:
        """Serialise what `fit` learnt."""

    def from_bytes(self, data: bytes) -> None:
        """Restore what `to_bytes` stored."""


class Metalearner(Protocol):
    """A classifier that gives a word's final label from the members' predictions and features."""

    def fit(self, table: Floats, labels: WordLabels, n_labels: int) -> None:
        """Train from scratch on a table of shape (words, columns), with labels of shape (words,).

        The first `n_labels` columns are the members' pooled log-probabilities.
        """

    def predict(self, table: Floats) -> Floats:
        """Return probabilities of shape (words, labels) for a table of shape (words, columns)."""

    def to_bytes(self) -> bytes:
        """Serialise what `fit` learnt."""

    def from_bytes(self, data: bytes) -> None:
        """Restore what `to_bytes` stored."""


def binary(probabilities: NDArray, *evidence: NDArray) -> Floats:
    """Return a member's prediction for two labels, of shape (words, 2 + extra).

    probabilities: that each word is a start, of shape (words,).
    evidence: the extra columns, each of shape (words,).
    """
    positive = numpy.asarray(probabilities, numpy.float32)
    return numpy.column_stack([1 - positive, positive, *evidence]).astype(numpy.float32)

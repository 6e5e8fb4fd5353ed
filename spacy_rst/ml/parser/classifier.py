"""The interface between the transition system and the networks that score its actions."""

from typing import NamedTuple, Protocol

from torch import Tensor

from ...doc.words import Indices
from .layout import Layout


class Logits(NamedTuple):
    """A classifier's scores for a batch of parser states, each given as a `Focus`.

    A network may be an ensemble, whose members are called voters. Each has its own loss, and
    decoding uses the mean of their logits.

    actions: logits of shape (voters, foci, actions).
    relations: logits of shape (voters, foci, labels).
    """

    actions: Tensor
    relations: Tensor


class Classifier(Protocol):
    """A network that has read a batch of documents, and can score any parser state in them.

    layout: numbers the EDUs of the batch.
    batch_size: how many foci it can score in one call for little more than the cost of one.
        Speculative decoding tries to fill a call with so many.
    """

    layout: Layout
    batch_size: int

    def __call__(self, foci: Indices) -> Logits:
        """Score `foci`, of shape (foci, 5): in each row a `Focus`, numbered as in `layout`."""


class Narrowed:
    """A classifier that gives only the relation logits in `columns`, those of one inventory."""

    def __init__(self, classifier: Classifier, columns: slice) -> None:
        self.classifier, self.columns = classifier, columns
        self.layout, self.batch_size = classifier.layout, classifier.batch_size

    def __call__(self, foci: Indices) -> Logits:
        actions, relations = self.classifier(foci)
        return Logits(actions, relations[..., self.columns])

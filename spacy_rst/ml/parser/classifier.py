"""What the transition system asks of a network."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from torch import Tensor

from ...doc.words import Indices
from .layout import Layout


class Logits(NamedTuple):
    """A network may hold several voters. Each learns alone, and they decide together."""

    actions: Tensor  # (voters, foci, actions)
    relations: Tensor  # (voters, foci, labels)


class Classifier(Protocol):
    """A network that has read a batch of documents."""

    @property
    def layout(self) -> Layout: ...

    @property
    def lanes(self) -> int:
        """How many foci cost it little more than one."""

    def __call__(self, foci: Indices) -> Logits: ...


@dataclass
class Narrowed:
    """A classifier with the relations of one inventory only."""

    classifier: Classifier
    columns: slice

    @property
    def layout(self) -> Layout:
        return self.classifier.layout

    @property
    def lanes(self) -> int:
        return self.classifier.lanes

    def __call__(self, foci: Indices) -> Logits:
        actions, relations = self.classifier(foci)
        return Logits(actions, relations[..., self.columns])

"""The parser's relation labels, each tied to the nuclearity that it was seen with."""

import re
from collections.abc import Iterable

import numpy

from ...errors import RstError
from ...tree.inventory import Inventory
from ...tree.node import SPAN
from .transitions import REDUCES, Action, Transition

LabelSets = dict[str, list[str]]  # by inventory
DEFAULT = ""  # the inventory that a model uses unless another is named


def checked_label(label: str) -> str:
    if not (isinstance(label, str) and re.fullmatch(r"(NN|NS|SN):.+", label)):
        raise RstError(f'A label is NN, NS or SN and a relation, as in "NS:cause", not {label!r}.')
    return label


def label_for(transition: Transition) -> str:
    return f"{transition.action.name}:{transition.relation}"


def labels_for(transitions: Iterable[Transition]) -> list[str]:
    """A corpus that names no relations, as MEGA-DT does not, gets "span" for them all."""
    named = {label_for(transition) for transition in transitions if transition.relation}
    return sorted(named) or [label_for(Transition(action, SPAN)) for action in REDUCES]


class Labels:
    """Labels such as "NS:causal-cause", in the order of the network's outputs."""

    def __init__(self, labels: Iterable[str]) -> None:
        self.index = {label: index for index, label in enumerate(labels)}
        self.relations = [label.partition(":")[2] for label in self.index]
        actions = numpy.array([Action[label[:2]] for label in self.index])
        self.of_action = actions == numpy.arange(len(Action))[:, None]  # (actions, labels)
        self.inventory = Inventory.of(
            (label[3:] for label in self.index if not label.startswith("NN")),
            (label[3:] for label in self.index if label.startswith("NN")),
        )
        classes = numpy.array([self.inventory.class_of(relation) for relation in self.relations])
        self.same_class = classes == classes[:, None]  # (labels, labels)
        self._named: dict[str, list[bool]] = {}

    def named(self, pattern: str) -> list[bool]:
        """Whether each label's relation has the pattern in it."""
        if pattern not in self._named:
            self._named[pattern] = [bool(re.search(pattern, name)) for name in self.relations]
        return self._named[pattern]

"""The parser's labels, each of which joins a nuclearity and a relation, as in "NS:cause"."""

import re
from collections.abc import Iterable

import numpy

from ...errors import RstError
from ...tree.inventory import Inventory
from ...tree.node import SPAN
from .transitions import REDUCES, Action, Transition

LabelSets = dict[str, list[str]]  # each inventory's labels, by its name
DEFAULT = ""  # the inventory that a model uses unless another is named


def checked_label(label: str) -> str:
    """Return the label. Raises RstError unless it is NN, NS or SN, a colon and a relation."""
    if not (isinstance(label, str) and re.fullmatch(r"(NN|NS|SN):.+", label)):
        raise RstError(f'A label is NN, NS or SN and a relation, as in "NS:cause", not {label!r}.')
    return label


def label_for(transition: Transition) -> str:
    """Return the label of a reduce transition."""
    return f"{transition.action.name}:{transition.relation}"


def labels_for(transitions: Iterable[Transition]) -> list[str]:
    """Return the sorted labels that these transitions use.

    A corpus that names no relations, such as MEGA-DT, gets "span" with each nuclearity.
    """
    named = {label_for(transition) for transition in transitions if transition.relation}
    return sorted(named) or [label_for(Transition(action, SPAN)) for action in REDUCES]


class Labels:
    """A list of labels in the order of the network's outputs, with tables to look them up.

    Its attributes are:
    index: each label's position.
    relations: each label's relation, without its nuclearity.
    of_action: flags of shape (actions, labels), for whether a label belongs to an action.
    inventory: the relations, divided into those of satellites and multinuclear ones.
    same_class: flags of shape (labels, labels), for whether two relations share a coarse class.

    within: an inventory to keep to. A relation is then spelt as it is there, and a label that it
        lacks belongs to no action.
    """

    def __init__(self, labels: Iterable[str], within: Inventory | None = None) -> None:
        self.index = {label: index for index, label in enumerate(labels)}
        self.relations = [label.partition(":")[2] for label in self.index]
        actions = numpy.array([Action[label[:2]] for label in self.index])
        self.of_action = actions == numpy.arange(len(Action))[:, None]
        self.inventory = Inventory.of(
            (label[3:] for label in self.index if not label.startswith("NN")),
            (label[3:] for label in self.index if label.startswith("NN")),
        )
        classes = numpy.array([self.inventory.class_of(relation) for relation in self.relations])
        self.same_class = classes == classes[:, None]
        if within:
            spelt = {
                is_nuclear: {name.lower(): name for name in sorted(names)}
                for is_nuclear, names in enumerate((within.satellite, within.multinuclear))
            }
            self.relations = [
                spelt[label[:2] == "NN"].get(label[3:].lower(), "") for label in self.index
            ]
            self.of_action &= numpy.array(self.relations) != ""
        self._named: dict[str, list[bool]] = {}

    def named(self, pattern: str) -> list[bool]:
        """Return a flag for each label: whether the regular expression occurs in its relation."""
        if pattern not in self._named:
            self._named[pattern] = [bool(re.search(pattern, name)) for name in self.relations]
        return self._named[pattern]

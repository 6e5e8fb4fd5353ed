"""Parseval for RST trees, in its two variants (Morey, Muller and Asher 2017).

Original Parseval scores the inner nodes of the binary tree, root included, each with the
nuclearity and relation that hold between its children. RST-Parseval scores every node but the
root, EDUs included, each with its own role and relation; it reads ten points higher or more.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .node import Node, label_of

VARIANTS = ("parseval", "rst_parseval")
MEASURES = ("span", "nuclearity", "relation", "full", "relation_class", "full_class")


class Constituent(NamedTuple):
    """Positions count non-space characters, so any two segmentations of a text compare."""

    start: int
    end: int
    nuclearity: str
    relation: str


@dataclass
class Tally:
    """Micro-averaged precision, recall and F1."""

    shared: int = 0
    predicted: int = 0
    gold: int = 0

    def add(self, predicted: Set[object], gold: Set[object]) -> None:
        self.shared += len(predicted & gold)
        self.predicted += len(predicted)
        self.gold += len(gold)

    @property
    def precision(self) -> float:
        return self.shared / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.shared / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.shared / (self.predicted + self.gold) if self.shared else 0.0


def relation_class(relation: str) -> str:
    """GUM's rule: the name up to its first hyphen, except for same-unit."""
    return relation if relation.lower() == "same-unit" else relation.split("-")[0]


def solid_extent(doc: Doc) -> Callable[[Span], tuple[int, int]]:
    """A function from a span of `doc` to its start and end in non-space characters."""
    before = [0, *accumulate(len("".join(token.text.split())) for token in doc)]
    return lambda span: (before[span.start], before[span.end])


def constituents(root: Node | None) -> dict[str, list[Constituent]]:
    """What each variant scores in a tree."""
    found: dict[str, list[Constituent]] = {variant: [] for variant in VARIANTS}
    if root is None:
        return found
    extent = solid_extent(root.span.doc)
    for node in root.binarize().walk():
        if node.nuclearity:
            inner = Constituent(*extent(node.span), node.nuclearity, label_of(node) or "")
            found["parseval"].append(inner)
        for child in node.children:
            part = Constituent(*extent(child.span), child.role, child.relation or "")
            found["rst_parseval"].append(part)
    return found


@dataclass
class TreeScores:
    """Tallies over a corpus, keyed by variant and measure. The case of labels does not count."""

    class_of: Callable[[str], str] = relation_class
    tallies: dict[tuple[str, str], Tally] = field(
        default_factory=lambda: {(v, m): Tally() for v in VARIANTS for m in MEASURES}
    )
    # Original Parseval's "relation" and "relation_class" measures, split by label.
    by_relation: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    by_class: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))

    def add(self, predicted: Node | None, gold: Node | None) -> None:
        found, wanted = constituents(predicted), constituents(gold)
        for (variant, measure), tally in self.tallies.items():
            tally.add(self._items(found[variant], measure), self._items(wanted[variant], measure))
        for tallies, label in ((self.by_relation, str), (self.by_class, self.class_of)):
            ours, theirs = (_by_label(side["parseval"], label) for side in (found, wanted))
            for name in {*ours, *theirs}:
                tallies[name].add(ours[name], theirs[name])

    def _items(self, found: Iterable[Constituent], measure: str) -> set[object]:
        with_nuclearity = measure.startswith(("nuclearity", "full"))
        with_relation = measure.startswith(("relation", "full"))
        label = self.class_of if measure.endswith("_class") else str
        return {
            (start, end, with_nuclearity and nuclearity, with_relation and label(relation.lower()))
            for start, end, nuclearity, relation in found
        }


def _by_label(found: Iterable[Constituent], label: Callable[[str], str]) -> dict[str, set[object]]:
    extents: dict[str, set[object]] = defaultdict(set)
    for start, end, _, relation in found:
        extents[label(relation.lower())].add((start, end))
    return extents

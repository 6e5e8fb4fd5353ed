"""Parseval for RST trees, in its two variants (Morey, Muller and Asher 2017).

Original Parseval scores the inner nodes of the binary tree, root included, each with the
nuclearity and relation that hold between its children. RST-Parseval scores every node but the
root, EDUs included, each with its own role and relation; it reads ten points higher or more.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Set
from dataclasses import astuple, dataclass
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..tree.inventory import Inventory
from ..tree.node import Node, label_of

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

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def precision(self) -> float:
        return self.shared / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.shared / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.shared / (self.predicted + self.gold) if self.shared else 0.0


ExtentOf = Callable[[Span], tuple[int, int]]


def solid_extent(doc: Doc) -> ExtentOf:
    """A function from a span of `doc` to its start and end in non-space characters."""
    before = [0, *accumulate(len("".join(token.text.split())) for token in doc)]
    return lambda span: (before[span.start], before[span.end])


def constituents(root: Node | None, extent: ExtentOf | None = None) -> dict[str, list[Constituent]]:
    """What each variant scores in a tree."""
    found: dict[str, list[Constituent]] = {variant: [] for variant in VARIANTS}
    if root is None:
        return found
    extent = extent or solid_extent(root.span.doc)
    for node in root.binarize().walk():
        if node.nuclearity:
            inner = Constituent(*extent(node.span), node.nuclearity, label_of(node) or "")
            found["parseval"].append(inner)
        for child in node.children:
            part = Constituent(*extent(child.span), child.role, child.relation or "")
            found["rst_parseval"].append(part)
    return found


ClassOf = Callable[[str], str]
Label = tuple[str, str]  # nuclearity, and the relation in lower case


class TreeScores:
    """Counts how each constituent is labelled on both sides. None: that side lacks it.

    `class_of` defaults to the classes of the relations that were seen.
    """

    def __init__(self) -> None:
        self.pairs: dict[str, Counter[tuple[Label | None, Label | None]]] = {
            variant: Counter() for variant in VARIANTS
        }

    def add(
        self,
        predicted: Node | None,
        gold: Node | None,
        extents: tuple[ExtentOf, ExtentOf] | tuple[None, None] = (None, None),
    ) -> None:
        """`extents` locate each side's spans, where the two texts are not quite the same."""
        sides = constituents(predicted, extents[0]), constituents(gold, extents[1])
        for variant, pairs in self.pairs.items():
            ours, theirs = (
                {found[:2]: (found.nuclearity, found.relation.lower()) for found in side[variant]}
                for side in sides
            )
            pairs.update((ours.get(extent), theirs.get(extent)) for extent in {*ours, *theirs})

    def update(self, other: "TreeScores") -> None:
        for variant, pairs in self.pairs.items():
            pairs.update(other.pairs[variant])

    def inventory(self, *, gold_only: bool = False) -> Inventory:
        pairs = self.pairs["parseval"]
        return Inventory.of(label[1] for pair in pairs for label in pair[gold_only:] if label)

    def class_rule(self, scheme: str | None = None) -> ClassOf:
        """Unless a scheme is named, the gold labels decide it."""
        scheme = scheme or self.inventory(gold_only=True).scheme
        return partial(self.inventory().class_of, scheme=scheme)

    def tally(self, variant: str, measure: str, class_of: ClassOf | None = None) -> Tally:
        name_of = (class_of or self.class_rule()) if measure.endswith("_class") else str

        def seen(label: Label) -> object:
            nuclearity = measure.startswith(("nuclearity", "full")) and label[0]
            return nuclearity, measure.startswith(("relation", "full")) and name_of(label[1])

        return sum(self._tallies(variant, seen).values(), Tally())

    def by_label(self, name_of: ClassOf = str) -> dict[str, Tally]:
        """Original Parseval's "relation" measure, split by relation or by class."""
        return self._tallies("parseval", lambda label: name_of(label[1]))

    def _tallies(self, variant: str, key: Callable[[Label], Any]) -> dict[Any, Tally]:
        tallies: dict[Any, Tally] = defaultdict(Tally)
        for (ours, theirs), count in self.pairs[variant].items():
            if ours:
                tallies[key(ours)].predicted += count
            if theirs:
                tallies[key(theirs)].gold += count
            if ours and theirs and key(ours) == key(theirs):
                tallies[key(ours)].shared += count
        return tallies

"""Parseval for RST trees, in its two variants (Morey, Muller and Asher 2017).

Original Parseval scores the inner nodes of the binary tree, root included, each with the
nuclearity and relation that hold between its children. RST-Parseval scores every node but the
root, EDUs included, each with its own role and relation; it reads ten points higher or more.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..tree.inventory import Inventory
from ..tree.node import Node, label_of

VARIANTS = ("parseval", "rst_parseval")
MEASURES = ("span", "nuclearity", "relation", "full", "relation_class", "full_class")


class Constituent(NamedTuple):
    """A labelled span, as Parseval scores it.

    start, end: by default these count non-space characters, so that any two tokenisations of a text
        can be compared.
    nuclearity: its children's roles, such as "NS"; in RST-Parseval, its own role.
    """

    start: int
    end: int
    nuclearity: str
    relation: str


@dataclass
class Tally:
    """The counts behind micro-averaged precision, recall and F1. An undefined score is 0."""

    shared: int = 0
    predicted: int = 0
    gold: int = 0

    def add(self, predicted: Set[object], gold: Set[object]) -> None:
        """Count one document's predicted and gold items."""
        self.shared += len(predicted & gold)
        self.predicted += len(predicted)
        self.gold += len(gold)

    def __add__(self, other: "Tally") -> "Tally":
        shared, predicted = self.shared + other.shared, self.predicted + other.predicted
        return Tally(shared, predicted, self.gold + other.gold)

    @property
    def fraction(self) -> tuple[int, int]:
        """The numerator and the denominator of F1."""
        return 2 * self.shared, self.predicted + self.gold

    @property
    def precision(self) -> float:
        """The share of the predicted items that are in the gold."""
        return self.shared / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        """The share of the gold items that were predicted."""
        return self.shared / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.shared / (self.predicted + self.gold) if self.shared else 0.0


ExtentOf = Callable[[Span], tuple[int, int]]  # from a span to its start and end on some scale


def non_space_extent(doc: Doc) -> ExtentOf:
    """Return a function from a span of `doc` to its start and end in non-space characters."""
    before = [0, *accumulate(len("".join(token.text.split())) for token in doc)]
    return lambda span: (before[span.start], before[span.end])


def constituents(root: Node | None, extent: ExtentOf | None = None) -> dict[str, list[Constituent]]:
    """Return the constituents that each variant of Parseval scores in the binarized tree.

    Those of "parseval" are in pre-order.
    extent: locates a span; by default it counts non-space characters.
    """
    by_variant: dict[str, list[Constituent]] = {variant: [] for variant in VARIANTS}
    if root is None:
        return by_variant
    extent = extent or non_space_extent(root.span.doc)
    for node in root.binarize().walk():
        if node.nuclearity:
            inner = Constituent(*extent(node.span), node.nuclearity, label_of(node) or "")
            by_variant["parseval"].append(inner)
        for child in node.children:
            part = Constituent(*extent(child.span), child.role, child.relation or "")
            by_variant["rst_parseval"].append(part)
    return by_variant


ClassOf = Callable[[str], str]  # from a relation to its class
Label = tuple[str, str]  # nuclearity, and the relation in lower case
Pair = tuple[Label | None, Label | None]  # predicted and gold; None where a side lacks the span
PairedLabels = dict[str, dict[tuple[int, int], Pair]]  # by variant, and by start and end


def paired_labels(
    predicted: Node | None,
    gold: Node | None,
    extents: tuple[ExtentOf, ExtentOf] | tuple[None, None] = (None, None),
) -> PairedLabels:
    """Return how two trees label each span that either has. A missing tree has no constituents.

    extents: locate the predicted and the gold spans, where the texts are not quite the same.
    """
    sides = constituents(predicted, extents[0]), constituents(gold, extents[1])
    paired: PairedLabels = {}
    for variant in VARIANTS:
        ours, theirs = (
            {node[:2]: (node.nuclearity, node.relation.lower()) for node in side[variant]}
            for side in sides
        )
        paired[variant] = {at: (ours.get(at), theirs.get(at)) for at in ours | theirs}
    return paired


class TreeScores:
    """Counts how the predicted and the gold trees label each span. Every measure follows from that.

    pairs: for each variant, the count of each pair of labels.
    """

    def __init__(self) -> None:
        self.pairs: dict[str, Counter[Pair]] = {variant: Counter() for variant in VARIANTS}

    def add(self, predicted: Node | None, gold: Node | None) -> None:
        """Count one document's two trees."""
        self.count(paired_labels(predicted, gold))

    def count(self, labels: PairedLabels) -> None:
        """Count what `paired_labels` returned for one document."""
        for variant, pairs in self.pairs.items():
            pairs.update(labels[variant].values())

    def update(self, other: "TreeScores") -> None:
        """Add another object's counts to these."""
        for variant, pairs in self.pairs.items():
            pairs.update(other.pairs[variant])

    def inventory(self, *, gold_only: bool = False) -> Inventory:
        """Return the relations that were seen on both sides, or in the gold alone."""
        pairs = self.pairs["parseval"]
        return Inventory.of(label[1] for pair in pairs for label in pair[gold_only:] if label)

    def class_rule(self, scheme: str | None = None) -> ClassOf:
        """Return a function from a relation to its class.

        scheme: "prefix" or "rstdt". By default the gold relations decide.
        """
        scheme = scheme or self.inventory(gold_only=True).scheme
        return cache(partial(self.inventory().class_of, scheme=scheme))

    def tally(self, variant: str, measure: str, class_of: ClassOf | None = None) -> Tally:
        """Return the counts for one of `VARIANTS` and one of `MEASURES`.

        class_of: groups relations for the measures over classes; by default it is `class_rule()`.
        """
        return sum(self.tallies(variant, measure, class_of).values(), Tally())

    def by_label(self, name_of: ClassOf = str) -> dict[str, Tally]:
        """Return original Parseval's "relation" measure for each relation.

        name_of: groups the relations, such as into classes.
        """
        return self.tallies("parseval", "relation_class", name_of)

    def tallies(self, variant: str, measure: str, class_of: ClassOf | None) -> dict[str, Tally]:
        """Return the counts of `tally` for each label that the measure compares.

        The labels are the relations, their classes or, for "nuclearity", the nuclearities.
        """
        name_of = (class_of or self.class_rule()) if measure.endswith("_class") else str
        has_nuclearity = measure.startswith(("nuclearity", "full"))
        has_relation = measure.startswith(("relation", "full"))

        def compared(label: Label) -> Label:
            return label[0] * has_nuclearity, name_of(label[1]) if has_relation else ""

        tallies: dict[str, Tally] = defaultdict(Tally)
        for (predicted, gold), count in self.pairs[variant].items():
            predicted, gold = predicted and compared(predicted), gold and compared(gold)
            if predicted:
                tallies[predicted[has_relation]].predicted += count
            if gold:
                tallies[gold[has_relation]].gold += count
                tallies[gold[has_relation]].shared += count * (predicted == gold)
        return tallies

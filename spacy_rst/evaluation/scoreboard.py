"""One document's counts, from which every score of `evaluate` follows."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..doc.annotations import CONNECTIVES, get_connectives, get_tree
from .alignment import AlignedDoc, Alignment, Extent
from .levels import Layout, Levels
from .parseval import MEASURES, VARIANTS, ClassOf, Tally, TreeScores, paired_labels

Key = tuple[str, ...]  # where a score stands in the report, such as ("parseval", "full")


@dataclass
class Scoreboard:
    """The counts for one document's EDU starts, connectives and tree.

    levels: for each level, the counts of original Parseval's nodes there.
    layout: what the gold marks, or None if neither tree has an inner node.
    """

    edus: Tally = field(default_factory=Tally)
    connectives: Tally = field(default_factory=Tally)
    trees: TreeScores = field(default_factory=TreeScores)
    levels: dict[str, TreeScores] = field(default_factory=lambda: defaultdict(TreeScores))
    layout: Layout | None = None

    @classmethod
    def of(cls, alignment: Alignment) -> "Scoreboard":
        """Score a document's side B against its side A, for the layers that side A has."""
        board, gold, predicted = cls(), alignment.a, alignment.b
        if starts := gold.edu_starts():
            board.edus.add(predicted.edu_starts(), starts)
        if CONNECTIVES.get(gold.doc) is not None:
            board.connectives.add(_connectives(predicted), _connectives(gold))
        if gold_tree := get_tree(gold.doc):
            extents, levels = (predicted.extent, gold.extent), Levels(gold)
            labels = paired_labels(get_tree(predicted.doc), gold_tree, extents)
            board.trees.count(labels)
            for node, pair in labels["parseval"].items():
                board.levels[levels.of(node)].pairs["parseval"][pair] += 1
            board.layout = levels.layout if board.levels else None
        return board

    def tallies(self, class_of: ClassOf) -> dict[Key, Tally]:
        """Return the counts of EDUs, of connectives, and of each Parseval variant and measure."""
        return {
            ("edus",): self.edus,
            ("connectives",): self.connectives,
            **{(v, m): self.trees.tally(v, m, class_of) for v in VARIANTS for m in MEASURES},
        }


def _connectives(aligned: AlignedDoc) -> set[Extent]:
    return set(map(aligned.extent, get_connectives(aligned.doc)))

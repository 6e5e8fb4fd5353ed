"""Find the places where two analyses of a text differ."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from spacy.tokens import Span

from ..doc.annotations import get_edus, get_tree
from ..tree.node import Node, label_of
from ..tree.partial import is_open
from .alignment import AlignedDoc, Alignment, Extent

Kind = Literal["text", "boundary", "span", "nuclearity", "relation"]


@dataclass(frozen=True)
class Side:
    """The place of a difference in one of the two Docs.

    start, end: its character offsets.
    edus: its first and last EDU, counted from 1.
    present: whether this Doc has the boundary or node in question.
    split: the offset at which the text after a boundary, or a node's second child, starts.
    nuclearity, relation: the node's label, if the place is a node.
    """

    start: int
    end: int
    edus: tuple[int, int]
    present: bool = True
    split: int | None = None
    nuclearity: str | None = None
    relation: str | None = None


@dataclass(frozen=True)
class Difference:
    """One difference, with its place in each Doc. Nodes are those of the binarized trees.

    kind: "text" for a typo; "boundary" or "span" for an EDU boundary or a node that only one side
        has; "nuclearity" or "relation" for a node with two labels. Where the nuclearity differs,
        the relation may differ too.
    """

    kind: Kind
    a: Side
    b: Side


def find_differences(alignment: Alignment) -> list[Difference]:
    """Return the differences between two aligned Docs, in text order, larger places first.

    EDUs and trees are compared only if both Docs have them. The case of labels is ignored. A
    node that only holds unattached parts together is no span.
    """
    a, b = _Analysis(alignment.a), _Analysis(alignment.b)
    differences = list(_edits(alignment, a, b))
    for this, other in ((a, b), (b, a)):
        for kind, present, absent in _missing(this, other):
            sides = (present, absent) if this is a else (absent, present)
            differences.append(Difference(kind, *sides))
    for extent in a.nodes.keys() & b.nodes.keys():
        x, y = a.node_side(extent), b.node_side(extent)
        if x.nuclearity != y.nuclearity:
            differences.append(Difference("nuclearity", x, y))
        elif str(x.relation).lower() != str(y.relation).lower():
            differences.append(Difference("relation", x, y))
    return sorted(differences, key=lambda d: (d.a.start, -d.a.end, d.kind, d.b.start))


class _Analysis:
    """One Doc's EDU boundaries and inner nodes, by their places on the common scale."""

    def __init__(self, aligned: AlignedDoc) -> None:
        self.aligned = aligned
        self.edus: list[Span] = get_edus(aligned.doc)
        self.boundaries = aligned.edu_starts()
        root = get_tree(aligned.doc)
        self.nodes: dict[Extent, Node] = {
            aligned.extent(node.span): node
            for node in (root.binarize().walk() if root else ())
            if node.children and not is_open(node)
        }
        # EDUs that are all unattached are no tree.
        self.has_tree = root is not None and bool(self.nodes or not root.children)
        self._edu_tokens = [edu.start for edu in self.edus]

    def side(self, extent: Extent, *, present: bool = True) -> Side:
        """Return the place in this Doc of a stretch of the scale."""
        span = self.aligned.covering(*extent)
        first = bisect_right(self._edu_tokens, span.start)
        last = max(first, bisect_left(self._edu_tokens, span.end))
        return Side(span.start_char, span.end_char, (first, last), present)

    def node_side(self, extent: Extent) -> Side:
        """Return the place and label of the node that has this extent."""
        node = self.nodes[extent]
        split = node.children[1].span.start_char
        return replace(
            self.side(extent), split=split, nuclearity=node.nuclearity, relation=label_of(node)
        )


def _edits(alignment: Alignment, a: _Analysis, b: _Analysis) -> Iterator[Difference]:
    """Return the differences in the text. Several edits in one word make one difference."""
    merged: list[Extent] = []
    for start, end in alignment.edits:
        if merged and a.side((start, end)).start < a.side(merged[-1]).end:
            start = merged.pop()[0]
        merged.append((start, end))
    return (Difference("text", a.side(extent), b.side(extent)) for extent in merged)


def _missing(this: _Analysis, other: _Analysis) -> Iterator[tuple[Kind, Side, Side]]:
    """Yield the boundaries and nodes that `this` has and `other` lacks, with their two places."""
    for before, after in pairwise(this.edus):
        (start, boundary), (_, end) = this.aligned.extent(before), this.aligned.extent(after)
        if other.edus and boundary not in other.boundaries:
            side = replace(this.side((start, end)), split=after.start_char)
            yield "boundary", side, other.side((start, end), present=False)
    for extent in this.nodes.keys() - other.nodes.keys() if other.has_tree else ():
        yield "span", this.node_side(extent), other.side(extent, present=False)

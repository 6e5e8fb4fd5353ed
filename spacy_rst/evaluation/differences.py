"""The places where two analyses of a text differ."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from spacy.tokens import Doc, Span

from ..tree.node import Node, label_of
from .alignment import Alignment, Extent, Ruler, align

Kind = Literal["text", "boundary", "span", "nuclearity", "relation"]


@dataclass(frozen=True)
class Side:
    """A place in one Doc: character offsets, and its first and last EDU, counted from 1.

    present: whether this Doc has the boundary or node in question.
    split: the offset at which the text after a boundary, or a node's second child, starts.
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
    """A "boundary" or "span" is one that only one side has.

    Nodes are those of the binary trees. Where nuclearity differs, the relation may differ too.
    """

    kind: Kind
    a: Side
    b: Side


def differences(a: Doc, b: Doc) -> list[Difference]:
    """In text order, larger places first. A layer that one Doc lacks is not compared."""
    return differences_in(align(a, b))


def differences_in(alignment: Alignment) -> list[Difference]:
    a, b = _Analysis(alignment.a), _Analysis(alignment.b)
    found = list(_edits(alignment, a, b))
    for ours, theirs in ((a, b), (b, a)):
        for kind, present, absent in _missing(ours, theirs):
            sides = (present, absent) if ours is a else (absent, present)
            found.append(Difference(kind, *sides))
    for extent in a.nodes.keys() & b.nodes.keys():
        x, y = a.node_side(extent), b.node_side(extent)
        if x.nuclearity != y.nuclearity:
            found.append(Difference("nuclearity", x, y))
        elif str(x.relation).lower() != str(y.relation).lower():
            found.append(Difference("relation", x, y))
    return sorted(found, key=lambda one: (one.a.start, -one.a.end, one.kind, one.b.start))


class _Analysis:
    """One Doc's layers, by their places on the scale."""

    def __init__(self, ruler: Ruler) -> None:
        self.ruler = ruler
        self.edus: list[Span] = ruler.doc._.edus
        self.boundaries = ruler.edu_starts()
        root = ruler.doc._.rst_tree
        self.has_tree = root is not None
        self.nodes: dict[Extent, Node] = {
            ruler.extent(node.span): node
            for node in (root.binarize().walk() if root else ())
            if node.children
        }
        self._edu_tokens = [edu.start for edu in self.edus]

    def side(self, extent: Extent, *, present: bool = True) -> Side:
        span = self.ruler.covering(*extent)
        first = bisect_right(self._edu_tokens, span.start)
        last = max(first, bisect_left(self._edu_tokens, span.end))
        return Side(span.start_char, span.end_char, (first, last), present)

    def node_side(self, extent: Extent) -> Side:
        node = self.nodes[extent]
        split = node.children[1].span.start_char
        return replace(
            self.side(extent), split=split, nuclearity=node.nuclearity, relation=label_of(node)
        )


def _edits(alignment: Alignment, a: _Analysis, b: _Analysis) -> Iterator[Difference]:
    """Edits in one word make one difference."""
    merged: list[Extent] = []
    for start, end in alignment.edits:
        if merged and a.side((start, end)).start < a.side(merged[-1]).end:
            start = merged.pop()[0]
        merged.append((start, end))
    return (Difference("text", a.side(extent), b.side(extent)) for extent in merged)


def _missing(ours: _Analysis, theirs: _Analysis) -> Iterator[tuple[Kind, Side, Side]]:
    """What we have and they lack, with our side and theirs."""
    for before, after in pairwise(ours.edus):
        (start, boundary), (_, end) = ours.ruler.extent(before), ours.ruler.extent(after)
        if theirs.edus and boundary not in theirs.boundaries:
            side = replace(ours.side((start, end)), split=after.start_char)
            yield "boundary", side, theirs.side((start, end), present=False)
    for extent in ours.nodes.keys() - theirs.nodes.keys() if theirs.has_tree else ():
        yield "span", ours.node_side(extent), theirs.side(extent, present=False)

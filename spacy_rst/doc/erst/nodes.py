"""Signals and secondary edges, and the nodes that they stand on.

A node is known by its character offsets: no two nodes cover the same text.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ...errors import RstError
from ...tree.node import Node, separate_roots
from ..annotations import get_edus, get_tree
from ..spans import quoted


class SecondaryEdge(NamedTuple):
    """A relation beside the tree, from the node `source` to the node `target`."""

    source: Node
    target: Node
    relation: str


class Signal(NamedTuple):
    """What marks a relation in the text.

    type, subtype: such as "dm" and "dm", or "syntactic" and "relative_clause".
    tokens: a Span for each run of its words; none for a signal such as layout.
    node: the satellite or further nucleus that carries the relation, or else
    edge: the secondary edge that does.
    status: such as "gold", which GUM gives to the signals that a person has checked.
    """

    type: str
    subtype: str
    tokens: Sequence[Span] = ()
    node: Node | None = None
    edge: SecondaryEdge | None = None
    status: str | None = None


class Nodes:
    """A tree's nodes, found by the EDUs that start in a stretch of text. Merges keep those."""

    def __init__(self, doc: Doc) -> None:
        root = get_tree(doc)
        self.doc = doc
        self.in_order = list(root.walk()) if root else []
        self.frame = root if root and len(separate_roots(root)) > 1 else None
        self._starts = [edu.start_char for edu in get_edus(doc)]
        self._nodes = {self._edus(*extent_of(node)): node for node in self.in_order}

    def at(self, start: int, end: int) -> Node | None:
        return self._nodes.get(self._edus(start, end))

    def edge_at(self, row: Sequence[Any]) -> SecondaryEdge | None:
        source, target = self.at(*row[:2]), self.at(*row[2:4])
        return edge_between(source, target, row[4])

    def extent(self, node: object) -> tuple[int, int]:
        if not isinstance(node, Node) or getattr(node.span, "doc", None) is not self.doc:
            raise RstError(f"Expected a Node of this Doc's tree, not {node!r}.")
        own = self.at(*extent_of(node))
        if own is None or extent_of(own) != extent_of(node):
            raise RstError(f"doc._.rst_tree has no node over {quoted(node.span)}.")
        if own is self.frame:
            raise RstError("The root only joins unattached trees, so it takes no signal or edge.")
        return extent_of(node)

    def edge_row(self, edge: object) -> tuple[Any, ...]:
        if not isinstance(edge, SecondaryEdge):
            raise RstError(f"An edge must be a SecondaryEdge, not {type(edge).__name__}.")
        source, target = self.extent(edge.source), self.extent(edge.target)
        if source == target:
            raise RstError(f"A secondary edge leads from {quoted(edge.source.span)} to itself.")
        return *source, *target, checked_name(edge.relation, "A secondary edge's relation")

    def _edus(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self._starts, start), bisect_left(self._starts, end)


def extent_of(node: Node) -> tuple[int, int]:
    """What tells a node from the others of its tree, whenever that was built."""
    return node.span.start_char, node.span.end_char


def edge_between(source: Node | None, target: Node | None, relation: str) -> SecondaryEdge | None:
    if source and target and source is not target:
        return SecondaryEdge(source, target, relation)
    return None


def span_at(doc: Doc, start: int, end: int) -> Span:
    return doc.char_span(start, end, alignment_mode="expand") or doc[0:0]


def checked_name(value: object, subject: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise RstError(f"{subject} must be a name, not {value!r}.")
    return value

"""The types for signals and secondary edges, and the lookup of the nodes that they refer to.

A node is identified by its character offsets, since no two nodes cover the same text.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ...errors import RstError
from ...tree.node import Node, separate_roots
from ..annotations import get_edus, get_tree
from ..spans import quoted

Extent = tuple[int, int]  # the character offsets of a node's start and end


class SecondaryEdge(NamedTuple):
    """A relation in addition to those of the tree, from the node `source` to the node `target`."""

    source: Node
    target: Node
    relation: str


class Signal(NamedTuple):
    """Something in the text that marks a relation. It has either a `node` or an `edge`.

    type, subtype: such as "dm" and "dm", or "syntactic" and "relative_clause".
    tokens: a Span for each run of its words. A signal such as layout has none.
    node: the satellite, or the nucleus after the first, that carries the relation.
    edge: the secondary edge that carries the relation.
    status: such as "gold", which GUM gives to the signals that a person has checked.
    """

    type: str
    subtype: str
    tokens: Sequence[Span] = ()
    node: Node | None = None
    edge: SecondaryEdge | None = None
    status: str | None = None


class NodeIndex:
    """Finds the nodes of a Doc's tree by character offsets.

    A node is matched by the EDUs that start between two offsets, so stored offsets still find it
    after tokens were merged.

    preorder: all nodes of the tree.
    virtual_root: the root if it only joins unattached trees, or else None.
    """

    def __init__(self, doc: Doc) -> None:
        root = get_tree(doc)
        self.doc = doc
        self.preorder = list(root.walk()) if root else []
        self.virtual_root = root if root and len(separate_roots(root)) > 1 else None
        self._starts = [edu.start_char for edu in get_edus(doc)]
        self._numbers = {self._edu_range(*extent_of(n)): i for i, n in enumerate(self.preorder)}

    def at(self, start: int, end: int) -> Node | None:
        """Return the node between two character offsets, or None if the tree has none."""
        number = self._numbers.get(self._edu_range(start, end))
        return None if number is None else self.preorder[number]

    def number(self, node: Node) -> int:
        """Return the index in pre-order of a node of the tree."""
        return self._numbers[self._edu_range(*extent_of(node))]

    def edge_at(self, row: Sequence[Any]) -> SecondaryEdge | None:
        """Return the edge that a stored row describes, or None if it no longer joins two nodes."""
        source, target = self.at(*row[:2]), self.at(*row[2:4])
        return edge_between(source, target, row[4])

    def extent(self, node: object) -> Extent:
        """Return the character offsets under which a node that a user gave is stored.

        Raises RstError unless it is a node of the Doc's tree other than the virtual root.
        """
        if not isinstance(node, Node) or getattr(node.span, "doc", None) is not self.doc:
            raise RstError(f"Expected a Node of this Doc's tree, not {node!r}.")
        stored = self.at(*extent_of(node))
        if stored is None or extent_of(stored) != extent_of(node):
            raise RstError(f"doc._.rst_tree has no node over {quoted(node.span)}.")
        if stored is self.virtual_root:
            raise RstError("The root only joins unattached trees, so it takes no signal or edge.")
        return extent_of(node)

    def edge_row(self, edge: object) -> tuple[Any, ...]:
        """Return the stored form of an edge: its source's offsets, its target's, and its relation.

        Raises RstError unless it is a SecondaryEdge with a relation, between two nodes of the tree.
        """
        if not isinstance(edge, SecondaryEdge):
            raise RstError(f"An edge must be a SecondaryEdge, not {type(edge).__name__}.")
        source, target = self.extent(edge.source), self.extent(edge.target)
        if source == target:
            raise RstError(f"A secondary edge leads from {quoted(edge.source.span)} to itself.")
        return *source, *target, checked_name(edge.relation, "A secondary edge's relation")

    def _edu_range(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self._starts, start), bisect_left(self._starts, end)


def extent_of(node: Node) -> Extent:
    """Return a node's character offsets, which identify it even if its tree is built again."""
    return node.span.start_char, node.span.end_char


def edge_between(source: Node | None, target: Node | None, relation: str) -> SecondaryEdge | None:
    """Return an edge between two nodes, or None if either is missing or both are the same."""
    if source and target and source is not target:
        return SecondaryEdge(source, target, relation)
    return None


def span_at(doc: Doc, start: int, end: int) -> Span:
    """Return the Span of the tokens that two character offsets touch, or else an empty Span."""
    return doc.char_span(start, end, alignment_mode="expand") or doc[0:0]


def checked_name(value: object, subject: str) -> str:
    """Return `value` if it is a string with text. Otherwise raise an RstError about `subject`."""
    if not isinstance(value, str) or not value.strip():
        raise RstError(f"{subject} must be a name, not {value!r}.")
    return value

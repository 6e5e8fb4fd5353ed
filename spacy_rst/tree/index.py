"""A tree as tables of numbers, in which each step from a node takes constant time.

The tables hold no Span and no Node. So they can be cached beside a Doc without keeping it alive.
"""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakValueDictionary

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

if TYPE_CHECKING:
    from .node import Node, Role


class Place(NamedTuple):
    """Where a Span lies in its Doc, in tokens and in characters."""

    start: int
    end: int
    start_char: int
    end_char: int

    @classmethod
    def of(cls, span: Span) -> "Place":
        """Return the place of a Span."""
        return cls(span.start, span.end, span.start_char, span.end_char)

    def span_in(self, doc: Doc) -> Span:
        """Return the Span at this place, also if tokens have been merged or split since."""
        if self.end <= len(doc) and Place.of(span := Span(doc, self.start, self.end)) == self:
            return span
        return doc.char_span(self.start_char, self.end_char, alignment_mode="expand") or doc[:0]


class TreeIndex:
    """The nodes of one tree, numbered in pre-order. Each list has an entry for each node.

    Its attributes are:

    places: where the node's span lies.
    labels: the node's role, relation and score.
    parents, children: the numbers of its parent, which is None for the root, and of its children.
    depths: how many nodes lie above it.
    nodes: the Node objects that are still in use, by number, so that one number gives one object.
    """

    def __init__(self, root: "Node") -> None:
        self.places: list[Place] = []
        self.labels: list[tuple[Role, str | None, float | None]] = []
        self.parents: list[int | None] = []
        self.children: list[list[int]] = []
        self.depths: list[int] = []
        self.nodes: WeakValueDictionary[int, Node] = WeakValueDictionary()
        pending: list[tuple[Node, int | None]] = [(root, None)]
        while pending:
            node, parent = pending.pop()
            number = len(self.places)
            self.places.append(Place.of(node.span))
            self.labels.append((node.role, node.relation, node.score))
            self.parents.append(parent)
            self.children.append([])
            self.depths.append(0 if parent is None else self.depths[parent] + 1)
            if parent is not None:
                self.children[parent].append(number)
            pending += [(child, number) for child in reversed(node.children)]

    @cached_property
    def edus(self) -> list[int]:
        """The numbers of the leaves."""
        return [number for number, children in enumerate(self.children) if not children]

    @cached_property
    def heads(self) -> list[int]:
        """The number of each node's head EDU."""
        heads = list(range(len(self.children)))
        for number, children in reversed(list(enumerate(self.children))):
            if children:
                nuclei = (child for child in children if self.labels[child][0] == "nucleus")
                heads[number] = heads[next(nuclei, children[0])]
        return heads

    def covering(self, first: int, last: int) -> int:
        """Return the number of the lowest common ancestor of the EDUs `first` and `last`.

        The EDUs are counted from 0. That node is the highest among the common ancestors of the
        neighbouring EDUs in the range, and so has the lowest number in pre-order. A sparse table
        answers this range minimum query in constant time (Bender and Farach-Colton 2000).
        """
        if first == last:
            return self.edus[first]
        level = (last - first).bit_length() - 1
        minima = self._meetings[level]
        return int(min(minima[first], minima[last - 2**level]))

    @cached_property
    def _meetings(self) -> list[NDArray[numpy.int32]]:
        """The sparse table of `covering`.

        Entry [k][i] is the number of the lowest common ancestor of the EDUs i and i + 2 ** k.
        """
        # In pre-order, an EDU is followed by a later child of the node where it meets the next EDU.
        levels = [numpy.array([self.parents[edu + 1] for edu in self.edus[:-1]], numpy.int32)]
        while (width := 2 ** (len(levels) - 1)) < len(levels[-1]):
            levels.append(numpy.minimum(levels[-1][:-width], levels[-1][width:]))
        return levels

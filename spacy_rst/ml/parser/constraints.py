"""Turns a document's blocks, and subtrees that the user fixed, into brackets for the parser."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy
from spacy.tokens import Doc, Span

from ...doc.annotations import get_edus
from ...doc.blocks import BLOCKS, get_blocks
from ...doc.spans import quoted
from ...errors import RstError
from ...text.structure import kind_and_level
from ...tree.flat import FlatTree, from_flat, to_flat
from ...tree.node import UNATTACHED, Node, fold
from .transitions import Action, Bracket

# How a section's heading and body join, and how a list's items do, as in `Bracket`.
SECTION = Action.SN, "heading"
LIST = Action.NN, "list|sequence|disjunction"


class Constraints:
    """What a Doc's tree must contain. The attribute `brackets` lists that for `State`.

    kept: subtrees that must stay as they are. A block, list or section that starts or ends inside
        one of them gets no bracket, so no two brackets cross.
    Raises RstError if an EDU runs on from one block into the next.
    """

    def __init__(self, doc: Doc, kept: Sequence[Node] = ()) -> None:
        self.kept = {(node.span.start, node.span.end): node for node in kept if node.children}
        self.brackets: list[Bracket] = []
        blocks = get_blocks(doc) if BLOCKS.get(doc) else []
        self.edus = get_edus(doc) if blocks or self.kept else []
        self._index = {edu.start: index for index, edu in enumerate(self.edus)}
        may_cut = numpy.ones(len(self.edus) + 1, bool)
        for node in self.kept.values():
            first, end = fold(node.binarize(), self._add_node)
            may_cut[first + 1 : end] = False
        edges = [*(self._edu_at(block) for block in blocks), len(self.edus)]
        for first, end, action, relation in brackets_over([block.label_ for block in blocks]):
            if may_cut[edges[first]] and may_cut[edges[end]]:
                self.brackets.append(Bracket(edges[first], edges[end], action, relation))

    def with_kept(self, tree: FlatTree) -> FlatTree:
        """Return the parser's tree with the kept subtrees in place of its binary copies of them."""
        if not (self.kept and (root := from_flat(tree, self.edus))):
            return tree

        def original(node: Node) -> Node | None:
            return self.kept.get((node.span.start, node.span.end))

        def rebuilt(node: Node, children: list[Node]) -> Node:
            if kept := original(node):
                return replace(kept, role=node.role, relation=node.relation)
            return replace(node, children=tuple(children))

        return to_flat(fold(root, rebuilt, lambda node: () if original(node) else node.children))

    def _add_node(self, node: Node, parts: list[tuple[int, int]]) -> tuple[int, int]:
        """Add a kept node's bracket, and return its first EDU and the one after its last."""
        if not node.nuclearity:
            return self._index[node.span.start], self._index[node.span.start] + 1
        self.brackets.append(Bracket(parts[0][0], parts[-1][1], Action[node.nuclearity]))
        return parts[0][0], parts[-1][1]

    def _edu_at(self, block: Span) -> int:
        if block.start not in self._index:
            edu = next(edu for edu in self.edus if edu.end > block.start)
            raise RstError(
                f"The EDU {quoted(edu)} runs on into the block {quoted(block)}. End it before the "
                "block, or let the segmenter find the EDUs, with `overwrite`."
            )
        return self._index[block.start]


def finished_subtrees(root: Node | None) -> list[Node]:
    """Return the subtrees that hang below a partial tree's "unattached" relations.

    A tree with no such relation at its root is returned whole.
    """
    subtrees, pending = [], [root] if root else []
    while pending:
        node = pending.pop()
        if any(child.relation == UNATTACHED for child in node.children):
            pending += node.children
        else:
            subtrees.append(node)
    return subtrees


class _Group(NamedTuple):
    """A section, body, list or item that is still open."""

    rank: int  # a block of the same or a lower rank ends it
    first: int  # its first block
    rule: tuple[Action, str] | tuple[()] = ()


def brackets_over(labels: Sequence[str]) -> Iterator[Bracket]:
    """Yield a bracket for each block, item, list and section, after the brackets inside it.

    A section is a heading and a body. Front matter is the heading of the whole document.

    labels: the label of each block. The brackets count blocks, not EDUs.
    """
    groups: list[_Group] = []
    for index, label in enumerate([*labels, "front_matter"]):
        kind, level = kind_and_level(label)
        is_heading = kind == "heading" or (kind == "front_matter" and index in (0, len(labels)))
        # Headings rank by level. Below them come a list, its items, their lists, and so on.
        list_rank = 10 + 2 * level
        rank = level if is_heading else list_rank + (1 if kind == "item" else 2)
        while groups and groups[-1].rank >= rank:
            group = groups.pop()
            if group.first < index:
                yield Bracket(group.first, index, *group.rule)
        if is_heading:
            groups += [_Group(rank, index, SECTION), _Group(rank, index + 1)]
        elif kind == "item":
            if not groups or groups[-1].rank != list_rank:
                groups.append(_Group(list_rank, index, LIST))
            groups.append(_Group(rank, index))
        if index < len(labels):
            yield Bracket(index, index + 1)

"""Turns a document's blocks, and subtrees that the user fixed, into brackets for the parser."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy
from spacy.tokens import Doc, Span

from ...doc.annotations import get_edus
from ...doc.blocks import BLOCKS, PARAGRAPHS, get_blocks, lists_with_lead_ins, structure_of
from ...doc.erst import extent_of
from ...doc.plain_text import PlainText
from ...doc.spans import quoted
from ...errors import RstError
from ...text.lead_ins import resumes
from ...text.mail import DATED, is_attribution
from ...text.structure import Prefix
from ...tree.flat import FlatTree, from_flat, to_flat
from ...tree.node import UNATTACHED, Node, fold, nuclei_of
from ...tree.partial import is_open, with_groups_completed
from .layout_brackets import body_of, brackets_around, brackets_over, joined
from .lead_ins import dangling_brackets
from .transitions import Action, Bracket

MESSAGE = ("quote", "front_matter")  # the blocks of a quoted message, which may have a header


class Constraints:
    """What a Doc's tree must contain. The attribute `brackets` lists that for `State`.

    All blocks that are stored constrain the tree. Of those that are detected in plain text, only
    turns, the parts of a mail, notes, and lists that have a lead-in do.

    kept: subtrees that must stay as they are, except that the parts that lie loose in them are
        attached to their anchors. A block, list or section that starts or ends inside one of them
        gets no bracket, so no two brackets cross.
    Raises RstError if an EDU runs on from one stored block into the next.
    """

    def __init__(self, doc: Doc, kept: Sequence[Node] = ()) -> None:
        self.kept = {
            extent_of(node): node for root in kept for node in root.walk() if node.children
        }
        self.brackets: list[Bracket] = []
        self.edus = get_edus(doc)
        self._index = {edu.start: index for index, edu in enumerate(self.edus)}
        # For each edge of an EDU: whether a bracket may start or end there, and the first and the
        # last edge of the smallest bracket that it lies inside.
        self._may_cut = numpy.ones(len(self.edus) + 1, bool)
        self._floors = numpy.zeros(len(self.edus) + 1, int)
        self._ceilings = self._floors + len(self.edus)
        for root in kept:
            first, end = fold(root.binarize(), self._add_node)
            self._may_cut[first + 1 : end] = False
        if blocks := get_blocks(doc):
            for bracket in self._layout(doc, blocks):
                self._add(bracket)

    def with_kept(self, tree: FlatTree) -> FlatTree:
        """Return the parser's tree with the kept subtrees in place of its binary copies of them."""
        if not (self.kept and (root := from_flat(tree, self.edus))):
            return tree

        parsed = {extent_of(node): node for node in root.walk()}
        closed = {extent: node for extent, node in self.kept.items() if not is_open(node)}

        def parts(node: Node) -> list[Node]:
            return [
                parsed[extent_of(child)] for child in closed.get(extent_of(node), node).children
            ]

        def rebuilt(node: Node, children: list[Node]) -> Node:
            if kept := closed.get(extent_of(node)):
                node = replace(node, score=kept.score)
                children = [
                    replace(new, role=old.role, relation=old.relation) if old.children else old
                    for new, old in zip(children, kept.children, strict=True)
                ]
            return replace(node, children=tuple(children))

        return to_flat(fold(root, rebuilt, parts))

    def _layout(self, doc: Doc, blocks: list[Span]) -> Iterator[Bracket]:
        """Yield the brackets of the layout. Of two that cross or coincide, the first counts."""
        is_stored = bool(BLOCKS.get(doc))
        firsts = [self._edu_at(b) if is_stored else self._index.get(b.start) for b in blocks]
        edges = [*firsts, len(self.edus)]

        def in_edus(brackets: Iterable[Bracket]) -> Iterator[Bracket]:
            for bracket in brackets:
                start, end = edges[bracket.start], edges[bracket.end]
                if start is not None and end is not None:
                    yield bracket._replace(start=start, end=end)

        number = {block.start: index for index, block in enumerate(blocks)}
        lists = [(number[lead.start], members) for lead, members in lists_with_lead_ins(doc)]
        plain = PlainText(doc) if lists else None
        for at, members in lists:
            lead, first, end = edges[at], edges[at + 1], edges[at + 1 + len(members)]
            if plain and lead is not None and first is not None and end is not None:
                yield from dangling_brackets(self.edus, plain, lead, first, end)
        for at, members in lists:
            yield from in_edus(brackets_over([block.label_ for block in members], at + 1))
        for at, members in lists:
            end = at + 1 + len(members)
            yield from in_edus(joined(at, at + 1, end))
            if plain and end < len(blocks) and blocks[end].label_.startswith("paragraph"):
                last, after = (plain(b.start_char, b.end_char) for b in blocks[end - 1 : end + 1])
                yield from in_edus(joined(at, end, end + 1) if resumes(last, after) else [])
        labels, is_quoted = [block.label_ for block in blocks], _quoted_blocks(doc, blocks)
        if is_stored:
            body = body_of(labels, is_quoted)
            for first, end in pairwise([0, body.start, body.stop, len(labels)]):
                yield from in_edus(brackets_over(labels[first:end], first))
        else:
            turns = {edit.start for edit in structure_of(doc).edits if isinstance(edit, Prefix)}
            own = (at for at, block in enumerate(blocks) if block.start_char in turns)
            yield from in_edus(Bracket(at, at + 1) for at in own)
        yield from in_edus(brackets_around(labels, is_quoted))

    def _add(self, bracket: Bracket) -> None:
        """Add a bracket, unless it crosses a kept subtree or an earlier bracket."""
        start, end, *_ = bracket
        crosses = self._ceilings[start] < end or self._floors[end] > start
        if self._may_cut[start] and self._may_cut[end] and not crosses:
            self.brackets.append(bracket)
            floors, ceilings = self._floors[start + 1 : end], self._ceilings[start + 1 : end]
            numpy.maximum(floors, start, out=floors)
            numpy.minimum(ceilings, end, out=ceilings)

    def _add_node(self, node: Node, parts: list[tuple[int, int]]) -> tuple[int, int]:
        """Add a kept node's bracket, and return its first EDU and the one after its last."""
        if not node.nuclearity:
            return self._index[node.span.start], self._index[node.span.start] + 1
        first, end = parts[0][0], parts[-1][1]
        if not is_open(node):
            self.brackets.append(Bracket(first, end, Action[node.nuclearity]))
        elif kept := self.kept.get(extent_of(node)):
            anchor, *others = (self._index[nucleus.span.start] for nucleus in nuclei_of(kept))
            self.brackets.append(Bracket(first, end, anchor=None if others else anchor))
        return first, end

    def _edu_at(self, block: Span) -> int:
        if block.start not in self._index:
            edu = next(edu for edu in self.edus if edu.end > block.start)
            raise RstError(
                f"The EDU {quoted(edu)} runs on into the block {quoted(block)}. End it before the "
                "block, or let the segmenter find the EDUs, with `overwrite`."
            )
        return self._index[block.start]


def finished_subtrees(root: Node | None) -> list[Node]:
    """Return the subtrees that lie side by side in a partial tree, as its "unattached" nuclei.

    A tree with no such nucleus at its root is returned whole. A multinuclear group of one member
    gets its loose part as another.
    """
    subtrees, pending = [], [with_groups_completed(root)] if root else []
    while pending:
        node = pending.pop()
        if any(child.relation == UNATTACHED for child in nuclei_of(node)):
            pending += node.children
        else:
            subtrees.append(node)
    return subtrees


def _quoted_blocks(doc: Doc, blocks: list[Span]) -> list[bool]:
    """Return for each block whether it is part of a message that a mail quotes.

    In a mail, every quote is. Elsewhere, the line before a quote decides.
    """
    labels = [block.label_ for block in blocks]
    is_markdown = PARAGRAPHS.get(doc) == "markdown"
    is_mail, is_plain = labels[0] == "front_matter" and not is_markdown, not BLOCKS.get(doc)
    flags = [False] * len(blocks)
    for is_quote, group in groupby(range(len(blocks)), lambda at: labels[at] in MESSAGE):
        run = [at for at in group if at or labels[at] != "front_matter"]
        if not is_quote or all(labels[at] != "quote" for at in run):
            continue
        before = blocks[run[0] - 1].text if run[0] and labels[run[0] - 1] == "paragraph" else ""
        if is_attribution(before) and (is_mail or DATED.match(before)):
            run.insert(0, run[0] - 1)
        elif not is_mail and (before.endswith(":") or not is_plain):  # an ordinary quotation
            continue
        flags[run[0] : run[-1] + 1] = [True] * len(run)
    return flags

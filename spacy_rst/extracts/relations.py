"""List a tree's relations as the rows of a table."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..doc.annotations import get_connectives, is_replaced
from ..doc.arguments import root_of
from ..doc.blocks import get_blocks
from ..doc.erst import DM, connective_signals, get_signals
from ..doc.plain_text import PlainText
from ..tree.node import UNATTACHED, Node, fold, nuclei_of
from .cells import GAP, Cells, Parts
from .sentences import sentence_starts

SAME_UNIT = re.compile("same.?unit", re.IGNORECASE)


class RelationRow(NamedTuple):
    """One relation between two spans, which are in text order.

    Texts are on one line and hold no markup. Offsets count the characters of the Doc's text. In a
    very deep tree, the middle of a long text is replaced by "[… abridged …]".

    name: the relation.
    nuclearity: "NS", "SN" or "NN": the roles of the first span and the second.
    score: the model's probability; None in a gold tree.
    same_sentence: whether the two heads lie in one sentence.
    connective: the words that signal the relation, or None.
    first, second: the texts of the two spans.
    first_head, second_head: the clause that a span's first nuclei lead to. That is one EDU, or all
        the parts of an interrupted one, even those outside the span.
    nucleus, satellite: the texts of the two spans again, by their roles. If both are nuclei,
        `nucleus` holds both and `satellite` is None.
    pages: the numbers of the pages on which the row's texts stand, if the Doc has pages.
    sense: the connective's PDTB sense, or None. Several different ones are joined by "; ".
    """

    name: str
    nuclearity: str
    score: float | None
    same_sentence: bool
    connective: str | None
    first: str
    first_start: int
    first_end: int
    first_head: str
    first_head_start: int
    first_head_end: int
    second: str
    second_start: int
    second_end: int
    second_head: str
    second_head_start: int
    second_head_end: int
    nucleus: str
    satellite: str | None
    pages: tuple[int, ...]
    sense: str | None


class _Side(NamedTuple):
    """One of a relation's two spans, with its head EDU."""

    span: Span
    head: Span


class _Link(NamedTuple):
    """A relation: a node, its child that carries the relation, and the two sides."""

    parent: Node
    child: Node
    first: _Side
    second: _Side

    @property
    def nuclearity(self) -> str:
        if self.child.role == "nucleus":
            return "NN"
        return "SN" if self.child.span.start == self.first.span.start else "NS"


def relations(source: Doc | Node) -> list[RelationRow]:
    """Return a row for each relation in a Doc's tree, or below a node.

    Each satellite is paired with its nucleus, and each further nucleus or list item with the one
    before it. The rows are in the order of their second spans. A span in which a reader sees
    nothing, such as a comment, has no row.
    Raises RstError if the Doc has text but no tree.
    """
    return list(relation_rows(source))


def relation_rows(source: Doc | Node) -> Iterator[RelationRow]:
    """Yield the rows of `relations` one at a time."""
    root = root_of(source)
    if root is None:
        return
    doc, edus = root.span.doc, root.edus
    starts = sentence_starts(edus)
    sentence = dict(zip((edu.start for edu in edus), accumulate(starts), strict=True))
    openings = {edu.start: "sentence" for edu, opens in zip(edus, starts, strict=True) if opens}
    openings |= {block.start: block.label_ for block in get_blocks(doc)}
    clauses, plain = _interrupted_clauses(root), PlainText(doc)
    links = sorted(_links(root, openings, plain), key=lambda link: link.second.span.start)
    markers = _markers(root)
    senses = {token.i: span.label_ for span in get_connectives(doc) for token in span}

    def quoted(link: _Link) -> Iterator[Parts]:
        for span, head in (link.first, link.second):
            yield from ([span], clauses.get(head.start, [head]))

    cells = Cells(plain, root.span, (parts for link in links for parts in quoted(link)))
    for link in links:
        first, _, second, _ = four = [*map(cells.of, quoted(link))]
        spans = markers[link.child.span.start, link.child.span.end]
        texts = filter(None, (plain(span.start_char, span.end_char) for span in spans))
        labels = dict.fromkeys(senses.get(token.i) for span in spans for token in span)
        by_role = {
            "NS": (first.text, second.text),
            "SN": (second.text, first.text),
            "NN": (f"{first.text} {second.text}", None),
        }
        yield RelationRow._make(
            [
                link.child.relation,
                link.nuclearity,
                link.parent.score,
                sentence[link.first.head.start] == sentence[link.second.head.start],
                GAP.join(map(_without_punctuation, texts)) or None,
                *(value for cell in four for value in (cell.text, cell.start, cell.end)),
                *by_role[link.nuclearity],
                tuple(sorted({page for cell in four for page in cell.pages})),
                "; ".join(filter(None, labels)) or None,
            ]
        )


def _links(root: Node, openings: dict[int, str], plain: PlainText) -> list[_Link]:
    """Return the relations of a tree.

    A binary tree holds a list as a chain, in which one side of a relation is all the other members.
    Only the nearest of them is taken as that side. A node in which a reader sees nothing is passed
    over, and if it is the only nucleus, a satellite takes its place.

    openings: what starts at a token: the label of a block, or "sentence".
    """
    links = []

    def joint(node: Node) -> str:
        return openings.get(node.children[1].span.start, "clause")

    def continues(node: Node, child: Node, is_later: bool) -> bool:
        """Tell whether a nucleus is a run of members of its parent's list."""
        if set(child.nuclearity or "S") != {"N"} or len(child.children) < 2:
            return False
        is_alike = is_later and child.children[0].relation == child.relation
        is_item = joint(node).startswith("item") and not SAME_UNIT.match(child.relation or "")
        return joint(child) == joint(node) and (is_alike or is_item)

    def ends_of(node: Node, below: list[tuple[_Side, ...]]) -> tuple[_Side, ...]:
        """Return a node's side, and the first and the last member of its list, if it has text."""
        if not node.children:
            is_seen = plain(node.span.start_char, node.span.end_char)
            return (_Side(node.span, node.span),) * 3 if is_seen else ()
        pairs = [(child, ends) for child, ends in zip(node.children, below, strict=True) if ends]
        if not pairs:
            return ()
        nuclei = [(child, ends) for child, ends in pairs if child.role == "nucleus"] or pairs[:1]
        start, end = nuclei[0][0].span.start, nuclei[-1][0].span.end
        core = _Side(node.span.doc[start:end], nuclei[0][1][0].head)
        for child, (side, _, _) in pairs:
            is_attached = child.role == "satellite" and child.relation != UNATTACHED
            if is_attached and child is not nuclei[0][0]:
                sides = (side, core) if side.span.start < start else (core, side)
                links.append(_Link(node, child, *sides))
        opener, *others = nuclei_of(node)
        members = [
            ends[1:] if others and continues(node, child, child is not opener) else ends[:1]
            for child, ends in nuclei
        ]
        for (child, _), (before, after) in zip(nuclei[1:], pairwise(members), strict=True):
            if child.relation != UNATTACHED:
                links.append(_Link(node, child, before[-1], after[0]))
        return _Side(node.span, core.head), members[0][0], members[-1][-1]

    fold(root, ends_of)
    return links


def _interrupted_clauses(root: Node) -> dict[int, Parts]:
    """Return the EDUs that "same-unit" relations join into one clause, by their starts."""
    clauses: dict[int, Parts] = {}
    pending: list[tuple[Node, list[Span] | None]] = [(root, None)]
    while pending:
        node, clause = pending.pop()  # the clause that the node's head is a part of, if any
        if not node.children and clause is not None:
            clause.append(node.span)
            clauses[node.span.start] = clause
        nuclei = nuclei_of(node)
        is_interrupted = bool(nuclei and SAME_UNIT.match(nuclei[0].relation or ""))
        if is_interrupted and clause is None:
            clause = []
        for child in reversed(node.children):
            is_part = child.role == "nucleus" and (is_interrupted or child is nuclei[0])
            pending.append((child, clause if is_part else None))
    return clauses


def _markers(root: Node) -> dict[tuple[int, int], list[Span]]:
    """Return each relation's connectives, by the token offsets of the node that carries it.

    A treebank's discourse markers are used if the Doc has any, and otherwise its connectives.
    """
    doc = root.span.doc
    if is_replaced(root):  # the Doc's signals are then those of another tree
        while parent := root.parent:
            root = parent
        signals = connective_signals(doc, root)
    else:
        signals = [s for s in get_signals(doc) if s.type == DM] or connective_signals(doc)
    spans: dict[tuple[int, int], list[Span]] = defaultdict(list)
    for signal in signals:
        if node := signal.node:
            spans[node.span.start, node.span.end] += signal.tokens
    return spans


def _without_punctuation(connective: str) -> str:
    """Strip the marks around a connective, which a file's tokens include. "e.g." and "&" stay."""
    marks = "".join(c for c in connective if unicodedata.category(c)[0] in "PSZ")
    words = connective.strip(marks) or connective
    return f"{words}." if "." in words and f"{words}." in connective else words

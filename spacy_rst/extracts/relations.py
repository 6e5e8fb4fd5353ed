"""List a tree's relations as the rows of a table."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..doc.arguments import root_of
from ..doc.erst import DM, connective_signals, get_signals
from ..tree.node import UNATTACHED, Node, fold
from .sentences import sentence_starts


class RelationRow(NamedTuple):
    """One relation between two spans, which are in text order. Offsets count characters.

    name: the relation.
    nuclearity: "NS", "SN" or "NN": the roles of the first span and the second.
    score: the model's probability; None in a gold tree.
    same_sentence: whether the two head EDUs lie in one sentence.
    connective: the words that signal the relation, or None.
    first, second: the texts of the two spans.
    first_head, second_head: the text of the EDU that a span's first nuclei lead to.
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


class _Side(NamedTuple):
    """One of a relation's two spans, with its head EDU."""

    span: Span
    head: Span


def relations(source: Doc | Node) -> list[RelationRow]:
    """Return a row for each relation in a Doc's tree, or below a node.

    Each satellite is paired with its nucleus, and each further nucleus with the one before it. The
    rows are in the order of their second spans.
    Raises RstError if the Doc has text but no tree.
    """
    return list(relation_rows(source))


def relation_rows(source: Doc | Node) -> Iterator[RelationRow]:
    """Yield the rows of `relations` one at a time.

    This saves memory, because the rows of a deep tree hold its text many times over.
    """
    root = root_of(source)
    if root is None:
        return
    text, connectives = root.span.doc.text, _connectives(root.span.doc)
    edus = root.edus
    sentence = dict(zip(edus, accumulate(sentence_starts(edus)), strict=True))

    def cells(side: _Side) -> Iterator[str | int]:
        for span in side:
            yield from (text[span.start_char : span.end_char], span.start_char, span.end_char)

    for parent, child, first, second in sorted(_links(root), key=lambda link: link[3].span.start):
        is_first = child.span.start == first.span.start
        yield RelationRow._make(
            [
                child.relation,
                "NN" if child.role == "nucleus" else "SN" if is_first else "NS",
                parent.score,
                sentence[first.head] == sentence[second.head],
                " … ".join(connectives[child.span.start, child.span.end]) or None,
                *cells(first),
                *cells(second),
            ]
        )


def _links(root: Node) -> list[tuple[Node, Node, _Side, _Side]]:
    """Return each relation as a node, its child that carries the relation, and the two sides."""
    links = []

    def head_of(node: Node, heads: list[Span]) -> Span:
        if not node.children:
            return node.span
        sides = [(c, _Side(c.span, head)) for c, head in zip(node.children, heads, strict=True)]
        nuclei = [(child, side) for child, side in sides if child.role == "nucleus"]
        (_, first), (_, last) = nuclei[0], nuclei[-1]
        core = _Side(node.span.doc[first.span.start : last.span.end], first.head)
        for child, side in sides:
            if child.role == "satellite":
                pair = (side, core) if side.span.start < core.span.start else (core, side)
                links.append((node, child, *pair))
        for (_, before), (child, side) in pairwise(nuclei):
            if child.relation != UNATTACHED:
                links.append((node, child, before, side))
        return core.head

    fold(root, head_of)
    return links


def _connectives(doc: Doc) -> dict[tuple[int, int], list[str]]:
    """Return each relation's connectives, by the token offsets of the node that carries it.

    A treebank's discourse markers are used if the Doc has any, and otherwise its connectives.
    """
    words: dict[tuple[int, int], list[str]] = defaultdict(list)
    for signal in [s for s in get_signals(doc) if s.type == DM] or connective_signals(doc):
        if node := signal.node:
            words[node.span.start, node.span.end] += [span.text for span in signal.tokens]
    return words

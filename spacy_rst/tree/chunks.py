"""Chunks within a size limit, cut at the highest discourse boundaries."""

from collections.abc import Callable
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..errors import RstError
from .arguments import check_size, root_of
from .node import Node, fold, leaves


def chunks(
    source: Doc | Node, limit: float, *, minimum: float = 0, size: Callable[[Span], float] = len
) -> list[Span]:
    """Spans of at most `limit` that cover the text in order. A subtree that fits is never cut.

    `size` measures a span; by default it counts tokens. Neighbouring children of one node share
    a chunk while they fit. A chunk under `minimum` joins any neighbour that has room, across the
    lower boundary first. An EDU over the limit is cut between tokens.
    """
    check_size("limit", limit)
    check_size("minimum", minimum)
    root = root_of(source)
    if root is None:
        return []
    if size(root.span) <= limit:
        return [root.span]
    doc = root.span.doc
    pieces = [piece for leaf in leaves(root) for piece in _pieces(leaf.span, limit, size)]
    by_start = {piece.start: piece for piece in pieces}
    by_end = {piece.end: piece for piece in pieces}

    def join_children(node: Node, _: list[None]) -> None:
        for before, after in pairwise(child.span for child in node.children):
            left, right = by_end[before.end], by_start[after.start]
            both_whole = left.start <= before.start and right.end == after.end
            if not both_whole and min(size(left), size(right)) >= minimum:
                continue
            joined = doc[left.start : right.end]
            if size(joined) <= limit:
                del by_start[right.start]
                by_start[joined.start] = by_end[joined.end] = joined

    fold(root.flatten(), join_children)
    return list(by_start.values())


def _pieces(edu: Span, limit: float, size: Callable[[Span], float]) -> list[Span]:
    if size(edu) <= limit:
        return [edu]
    doc = edu.doc
    pieces: list[Span] = []
    for token in edu:
        if token.text.isspace():
            continue
        if pieces and size(longer := doc[pieces[-1].start : token.i + 1]) <= limit:
            pieces[-1] = longer
        elif size(alone := doc[token.i : token.i + 1]) <= limit:
            pieces.append(alone)
        else:
            raise RstError(
                f"The token {token.text[:40]!r} at character {token.idx} has size {size(alone)}, "
                f"and a chunk cannot cut a token. Raise the limit of {limit}."
            )
    return pieces

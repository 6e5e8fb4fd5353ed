"""Split a parsed text into chunks within a size limit.

`costs` gives a cost to every place where a chunk could start, and `cutter` finds the cheapest cuts.
"""

from functools import cache
from itertools import chain, pairwise
from math import ceil

from spacy.tokens import Doc, Span

from ..doc.arguments import check_size, root_of
from ..errors import RstError
from ..tree.node import Node
from .costs import cut_costs
from .cutter import Cutter, Size
from .tokens import with_tokens_cut

PARTS = 64  # an overlong token is split into this many; one that is still too long is split again


def chunks(
    source: Doc | Node,
    limit: float,
    *,
    minimum: float = 0,
    size: Size = len,
    overlap: float = 0,
    split_tokens: bool = False,
) -> list[Span]:
    """Split a text into chunks of at most `limit`, preferably where its subject changes.

    source: a parsed Doc, or any node of its tree.
    limit: the largest size of a chunk.
    minimum: chunks under this size, or under a tenth of the limit, are avoided.
    size: measures a span; by default it counts tokens.
    overlap: a chunk repeats up to this much of the one before, unless it starts a section.
    split_tokens: whether to split a token that is over the limit. If one is split, the chunks
        belong to a new Doc.
    Returns Spans that cover the text in order, or an empty list for a blank Doc.
    Raises RstError if the Doc has no tree, a size is not a number of 0 or more, the overlap is not
    under the limit, or a token is over the limit and cannot be split.
    """
    for name, value in {"limit": limit, "minimum": minimum, "overlap": overlap}.items():
        check_size(name, value)
    if overlap and overlap >= limit:
        raise RstError(f"`overlap` must be less than the limit of {limit}, not {overlap}.")
    root = root_of(source)
    while root is not None:
        measure = cache(size)
        if measure(root.span) <= limit:
            return [root.span]
        costs = cut_costs(root, measure, limit)
        cutter = Cutter(costs, measure, limit, max(minimum, limit / 10), overlap)
        pieces = cutter.pieces(root.span)
        overlong = [piece for piece in pieces if measure(piece) > limit]
        if not overlong:
            spans = cutter.chunks(pieces)
            return [spans[0], *(cutter.overlapping(*pair) for pair in pairwise(spans))]
        for token in overlong:
            if not split_tokens or len(token.text) == 1:
                raise RstError(
                    f"The token {token.text[:40]!r} at character {token.start_char} has size "
                    f"{measure(token)}. Raise the limit of {limit}"
                    + ("." if split_tokens else ", or pass split_tokens=True.")
                )
        cuts = (range(t.start_char, t.end_char, ceil(len(t.text) / PARTS)) for t in overlong)
        root = with_tokens_cut(root, chain.from_iterable(cuts))
    return []

"""Chunks within a size limit: the cheapest set of cuts for the whole text."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import ceil, floor, inf

import numpy
from spacy.tokens import Doc, Span

from ..errors import RstError
from ..record import LAYERS
from ..spans import offsets_of, ordered, spans_at
from ..tree.arguments import check_size, root_of
from ..tree.flat import from_flat, to_flat
from ..tree.node import Node, leaves
from ..words import Indices
from . import headings  # noqa: F401
from .cuts import CLAUSE, HEADING, SECTION, WORD, Costs, cut_costs

Size = Callable[[Span], float]

CRUMB = 8  # the cost of a chunk under a tenth of the limit: more than a cut between sentences
SMALL = 1.5  # and of one under a quarter: more than a section's gain
RUNS = 8  # where only words or letters can be parted, about this many runs of them fill a chunk


def chunks(
    source: Doc | Node,
    limit: float,
    *,
    minimum: float = 0,
    size: Size = len,
    overlap: float = 0,
    split_tokens: bool = False,
) -> list[Span]:
    """Spans of at most `limit` that cover the text in order, cut where its subject changes.

    minimum: chunks under this, or under a tenth of the limit, are avoided.
    size: measures a span; by default it counts tokens.
    overlap: a chunk repeats up to this much of the one before, unless it starts a section.
    split_tokens: cut a token that is over the limit. The chunks then belong to a new Doc.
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
        cutter = _Cutter(costs, measure, limit, max(minimum, limit / 10), overlap)
        pieces = cutter.pieces(root.span)
        overlong = [piece for piece in pieces if measure(piece) > limit]
        if not overlong:
            found = cutter.chunks(pieces)
            return [found[0], *(cutter.overlapping(*pair) for pair in pairwise(found))]
        for token in overlong:
            if not split_tokens or len(token.text) == 1:
                raise RstError(
                    f"The token {token.text[:40]!r} at character {token.start_char} has size "
                    f"{measure(token)}. Raise the limit of {limit}"
                    + ("." if split_tokens else ", or pass split_tokens=True.")
                )
        root = _with_split(root, overlong)
    return []


@dataclass(frozen=True)
class _Cutter:
    costs: Costs
    size: Size
    limit: float
    minimum: float
    overlap: float

    def pieces(self, whole: Span) -> list[Span]:
        """Parts so small that any two fit together, as far as they can be cut.

        A part is opened at its best places first, so few spans are ever measured.
        """
        found, pending, room = [], [whole], self.limit - self.overlap
        while pending:
            span = pending.pop()
            inside = self.costs[span.start + 1 : span.end]
            best = inside.min(initial=inf)
            if best == inf or 2 * self.size(span) <= room:
                found.append(span)
                continue
            places = numpy.flatnonzero(inside < floor(best) + 1) + span.start + 1
            if best >= WORD:
                places = places[:: ceil(len(places) * room / self.size(span) / RUNS) or 1]
            edges = pairwise([span.start, *places.tolist(), span.end])
            pending += reversed(ordered(span.doc, [span.doc[a:b] for a, b in edges], "chunk"))
        return found

    def chunks(self, pieces: list[Span]) -> list[Span]:
        """A chunk's size is foreseen from its pieces and their pairs, and checked afterwards."""
        doc = pieces[0].doc
        pairs = [self.size(doc[a.start : b.end]) for a, b in pairwise(pieces)]
        sizes = numpy.array([self.size(piece) for piece in pieces], float)
        ends = numpy.cumsum([sizes[0], *numpy.maximum(pairs - sizes[:-1], 1e-9)])
        starts, costs = ends - sizes, self.costs[[piece.start for piece in pieces]]
        found, pending = [], [(0, len(pieces), self.limit)]
        while pending:
            first, end, room = pending.pop()
            part = slice(first, end)
            for a, b in first + self._cheapest(starts[part], ends[part], costs[part], room):
                chunk = doc[pieces[a].start : pieces[b - 1].end]
                if self.size(chunk) <= self.limit:
                    found.append(chunk)
                else:  # `size` is not a sum
                    pending.append(
                        (a, b, (ends[b - 1] - starts[a]) * self.limit / self.size(chunk))
                    )
        return sorted(found, key=lambda chunk: chunk.start)

    def _cheapest(self, starts: Costs, ends: Costs, costs: Costs, room: float) -> Indices:
        """A row a chunk: its first piece, and the piece after its last."""
        reach = starts + room - self.overlap * (costs > SECTION)
        reach[0] = starts[0] + room
        paid, previous = numpy.append(0, costs[1:]), []  # for all that comes before each piece
        first = 0
        for last, end in enumerate(ends):
            while first < last and starts[first] + room < end:
                first += 1
            sizes = end - starts[first : last + 1]
            totals = paid[first : last + 1] + CRUMB * (sizes < self.minimum)
            totals += SMALL * (4 * sizes < self.limit)
            totals[:-1][reach[first:last] < end] = inf
            previous.append(last - totals[::-1].argmin())  # a tie fills the earlier chunk
            paid[last + 1 : last + 2] += totals.min()
        edges = [len(ends)]
        while edges[-1]:
            edges.append(previous[edges[-1] - 1])
        return numpy.array(list(pairwise(reversed(edges))))

    def overlapping(self, before: Span, chunk: Span) -> Span:
        """The chunk with whole sentences before it, or else with clauses, or else with words."""
        doc, allowed = chunk.doc, min(self.overlap, self.limit - self.size(chunk))
        if not allowed or self.costs[chunk.start] <= SECTION:
            return chunk
        sections = before.start + numpy.flatnonzero(
            self.costs[before.start : before.end] <= SECTION
        )
        starts = range(sections.max(initial=before.start + 1), before.end)
        first = bisect_left(starts, True, key=lambda at: self.size(doc[at : before.end]) <= allowed)
        for worst in (CLAUSE, WORD, HEADING):
            for start in starts[first:]:
                if self.costs[start] < worst and self.size(doc[start : chunk.end]) <= self.limit:
                    return doc[start : chunk.end]
        return chunk


def _with_split(root: Node, overlong: list[Span]) -> Node | None:
    """The same tree on a new Doc, in which each overlong token is several."""
    old, indices = root.span.doc, {span.start for span in overlong}
    words, spaces, starts = [], [], []
    for token in old:
        step = ceil(len(token) / RUNS**2) if token.i in indices else len(token)
        for at in range(0, len(token), step):
            words.append(token.text[at : at + step])
            spaces.append(at + step >= len(token) and bool(token.whitespace_))
            starts.append(None if at else token.is_sent_start)
    doc = Doc(old.vocab, words, spaces, sent_starts=starts)  # type: ignore[arg-type]
    for layer in LAYERS.values():
        layer.copy(old, doc)
    return from_flat(to_flat(root), spans_at(doc, offsets_of([edu.span for edu in leaves(root)])))

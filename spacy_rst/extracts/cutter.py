"""Find the cheapest set of cuts for a whole text, with few calls of the size function."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, inf

import numpy
from spacy.tokens import Span

from ..doc.spans import ordered
from ..doc.words import Indices
from .costs import CLAUSE, HEADING, SECTION, WORD, Costs

Size = Callable[[Span], float]

TINY_CHUNK = 8  # the cost of a chunk under the minimum: more than a cut between sentences
SMALL_CHUNK = 1.5  # the cost of one under a quarter of the limit: more than a section cut gains
WORD_RUNS = 8  # where only words can be parted, about this many runs of them fill a chunk
LEAST_GROWTH = 1e-9  # what a piece adds to an estimate at least, so that less room forces a cut


@dataclass(frozen=True)
class Cutter:
    """Cuts a text in three stages: `pieces`, then `chunks`, then `overlapping`.

    costs: the cost of a cut before each token of the Doc, from `cut_costs`.
    size: measures a span. It may be slow, and need not add up over a span's parts.
    limit: the largest size of a chunk.
    minimum: the size under which a chunk costs `TINY_CHUNK`.
    overlap: how much of the chunk before it a chunk may repeat.
    """

    costs: Costs
    size: Size
    limit: float
    minimum: float
    overlap: float

    def pieces(self, whole: Span) -> list[Span]:
        """Split a span into pieces so small that any two fit in a chunk, as far as it can be cut.

        A piece is split at its cheapest places first, so few spans are ever measured. Returns the
        pieces in text order. One that has no place to cut may be over the limit.
        """
        pieces, pending, room = [], [whole], self.limit - self.overlap
        while pending:
            span = pending.pop()
            inside = self.costs[span.start + 1 : span.end]
            best = inside.min(initial=inf)
            if best == inf or 2 * self.size(span) <= room:
                pieces.append(span)
                continue
            places = numpy.flatnonzero(inside < floor(best) + 1) + span.start + 1
            if best >= WORD:
                places = places[:: ceil(len(places) * room / self.size(span) / WORD_RUNS) or 1]
            edges = pairwise([span.start, *places.tolist(), span.end])
            pending += reversed(ordered(span.doc, [span.doc[a:b] for a, b in edges], "chunk"))
        return pieces

    def chunks(self, pieces: list[Span]) -> list[Span]:
        """Join neighbouring pieces into the cheapest chunks within the limit, in text order.

        Each piece must itself be within the limit. A chunk's size is estimated from the sizes of
        its pieces and of their pairs, and is measured once the chunk is chosen.
        """
        doc = pieces[0].doc
        pairs = [self.size(doc[a.start : b.end]) for a, b in pairwise(pieces)]
        sizes = numpy.array([self.size(piece) for piece in pieces], float)
        growth = numpy.maximum(pairs - sizes[:-1], LEAST_GROWTH)
        ends = numpy.cumsum([sizes[0], *growth])
        starts, costs = ends - sizes, self.costs[[piece.start for piece in pieces]]
        chunks, pending = [], [(0, len(pieces), self.limit + LEAST_GROWTH * len(pieces))]
        while pending:
            first, end, room = pending.pop()
            part = slice(first, end)
            for a, b in first + self._cheapest(starts[part], ends[part], costs[part], room):
                chunk = doc[pieces[a].start : pieces[b - 1].end]
                if self.size(chunk) <= self.limit:
                    chunks.append(chunk)
                else:  # `size` is not a sum: cut this one again, with less room
                    estimate = ends[b - 1] - starts[a]
                    pending.append((a, b, estimate * self.limit / self.size(chunk)))
        return sorted(chunks, key=lambda chunk: chunk.start)

    def _cheapest(self, starts: Costs, ends: Costs, costs: Costs, room: float) -> Indices:
        """Find the cheapest chunks by dynamic programming over the pieces.

        starts, ends: each piece's place on a scale of estimated size, of shape (pieces,).
        costs: the cost of a cut before each piece, of shape (pieces,).
        room: the largest estimated size of a chunk of several pieces.
        Returns each chunk's first piece and the piece after its last, of shape (chunks, 2).
        """
        # A chunk leaves room for the overlap, unless it is the first or starts a section.
        reach = starts + room - self.overlap * (costs > SECTION)
        reach[0] = starts[0] + room
        # At first this is the cost of a cut before each piece. The loop adds the least cost of
        # chunking everything before that piece.
        path_costs = numpy.append(0, costs[1:])
        previous = []  # where the best chunk that ends with each piece starts
        first = 0
        for last, end in enumerate(ends):
            while first < last and starts[first] + room < end:
                first += 1
            sizes = end - starts[first : last + 1]
            totals = path_costs[first : last + 1] + TINY_CHUNK * (sizes < self.minimum)
            totals += SMALL_CHUNK * (4 * sizes < self.limit)
            totals[:-1][reach[first:last] < end] = inf
            previous.append(last - totals[::-1].argmin())  # a tie fills the earlier chunk
            path_costs[last + 1 : last + 2] += totals.min()
        edges = [len(ends)]
        while edges[-1]:
            edges.append(previous[edges[-1] - 1])
        return numpy.array(list(pairwise(reversed(edges))))

    def overlapping(self, before: Span, chunk: Span) -> Span:
        """Extend a chunk backwards into the chunk before it, as far as the overlap and limit allow.

        It gains whole sentences if one fits, or else clauses, or else words. Nothing is repeated
        across the start of a section.
        """
        doc, allowed = chunk.doc, min(self.overlap, self.limit - self.size(chunk))
        if not allowed or self.costs[chunk.start] <= SECTION:
            return chunk
        sections = numpy.flatnonzero(self.costs[before.start : before.end] <= SECTION)
        starts = range(before.start + sections.max(initial=1), before.end)
        first = bisect_left(starts, True, key=lambda at: self.size(doc[at : before.end]) <= allowed)
        for worst in (CLAUSE, WORD, HEADING):
            for start in starts[first:]:
                if self.costs[start] < worst and self.size(doc[start : chunk.end]) <= self.limit:
                    return doc[start : chunk.end]
        return chunk

"""The cheapest set of cuts for a whole text, found with few calls of a size function."""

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

CRUMB = 8  # the cost of a chunk under a tenth of the limit: more than a cut between sentences
SMALL = 1.5  # and of one under a quarter: more than a section's gain
RUNS = 8  # where only words can be parted, about this many runs of them fill a chunk


@dataclass(frozen=True)
class Cutter:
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
        growth = numpy.maximum(pairs - sizes[:-1], 1e-9)  # above 0, so that less room forces a cut
        ends = numpy.cumsum([sizes[0], *growth])
        starts, costs = ends - sizes, self.costs[[piece.start for piece in pieces]]
        found, pending = [], [(0, len(pieces), self.limit)]
        while pending:
            first, end, room = pending.pop()
            part = slice(first, end)
            for a, b in first + self._cheapest(starts[part], ends[part], costs[part], room):
                chunk = doc[pieces[a].start : pieces[b - 1].end]
                if self.size(chunk) <= self.limit:
                    found.append(chunk)
                else:  # `size` is not a sum: cut this one again, with less room
                    foreseen = ends[b - 1] - starts[a]
                    pending.append((a, b, foreseen * self.limit / self.size(chunk)))
        return sorted(found, key=lambda chunk: chunk.start)

    def _cheapest(self, starts: Costs, ends: Costs, costs: Costs, room: float) -> Indices:
        """A row a chunk: its first piece, and the piece after its last."""
        reach = starts + room - self.overlap * (costs > SECTION)
        reach[0] = starts[0] + room
        paid = numpy.append(0, costs[1:])  # for a cut before each piece, and then all before it
        previous = []  # where the best chunk that ends with each piece starts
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
        sections = numpy.flatnonzero(self.costs[before.start : before.end] <= SECTION)
        starts = range(before.start + sections.max(initial=1), before.end)
        first = bisect_left(starts, True, key=lambda at: self.size(doc[at : before.end]) <= allowed)
        for worst in (CLAUSE, WORD, HEADING):
            for start in starts[first:]:
                if self.costs[start] < worst and self.size(doc[start : chunk.end]) <= self.limit:
                    return doc[start : chunk.end]
        return chunk

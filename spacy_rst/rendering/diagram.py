"""Lay out the classic RST diagram: EDUs in columns, span bars, and arcs to each nucleus."""

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import accumulate

from ..doc.outline import Entry
from ..text.display import direction_of, width_of, wrap
from ..tree.node import SPAN
from .columns import MARGIN, Columns
from .marks import MarkedText
from .shapes import (
    EDU_LEADING,
    EDU_SIZE,
    LABEL_LEADING,
    LABEL_SIZE,
    Ink,
    Line,
    Run,
    Text,
    label_lines,
)

# Lengths are in pixels.
LEVEL = 54  # the least distance between two rows of bars
NUMBER_HEIGHT = 16  # between a bar and the lines that end on it
ARC_HEIGHT = 13
LANDING = 9  # between an arc's end and its nucleus's upright line
OVERHANG = 26  # how far a label may reach back beyond its satellite
LEAST_ROOM, MOST_ROOM = 84, 150  # the width of a label
OPEN_MARGIN = 36  # for lines that lead to EDUs outside the figure


@dataclass(frozen=True)
class Arc:
    """The arrow from a satellite to its nucleus, in pixels.

    start, end: the x at the satellite and at the nucleus.
    rise: how far above the bars it runs.
    room: how wide its label may be.
    lands: whether the nucleus is in the figure. If not, the arc runs to the figure's edge.
    """

    satellite: Entry
    start: int
    end: int
    rise: int
    room: int
    label: list[list[Run]]
    lands: bool

    @property
    def height(self) -> int:
        """How far above the bars the arc reaches, with its label."""
        return self.rise + LABEL_LEADING * len(self.label) + 7


class Diagram:
    """The layout of a tree, or of a part of it.

    entries: the nodes to draw, in pre-order. Their children may lie outside the figure.
    width: as for `Columns`.
    doubt: whether to mark the model's doubtful decisions.
    connectives, signals: the indices of the tokens to mark as such.
    """

    def __init__(
        self,
        entries: list[Entry],
        *,
        width: float | str | None,
        doubt: bool,
        connectives: Set[int],
        signals: Set[int],
    ) -> None:
        self.entries = entries
        self._doubt = doubt
        edus = [entry for entry in entries if not entry.children]
        self._first, self._last = edus[0].first, edus[-1].last
        self._texts = {edu: MarkedText.of(edu.node.span, connectives, signals) for edu in edus}
        texts = [marked.text for marked in self._texts.values()]
        self._direction = direction_of("".join(texts))
        is_cut = entries[0].first < self._first or entries[0].last > self._last
        margin = OPEN_MARGIN if is_cut else MARGIN
        self.columns = Columns(texts, width, margin=margin, mirrored=self._direction == "rtl")
        # Lines meet a node above its nucleus, or midway between its nuclei.
        self._x: dict[Entry, int] = {}
        for entry in reversed(entries):
            xs = [self._x[n] for n in entry.nuclei if n in self._x] or self.extent(entry)
            self._x[entry] = (xs[0] + xs[-1]) // 2
        self._arcs = {entry: list(self._arcs_among(entry)) for entry in entries}
        self._rows = self._row_positions()

    def shapes(self) -> Iterator[Line | Text]:
        """Yield the diagram's lines and texts."""
        for entry in self.entries:
            yield from self._bar(entry)
            if entry.children:
                yield from self._stems(entry)
            else:
                yield self._edu(entry)
            for arc in self._arcs[entry]:
                yield from self._arc(arc)

    def extent(self, entry: Entry) -> tuple[int, int]:
        """Return the left and right end of a node's bar, which is the figure's edge if cut off."""
        first, last = max(entry.first, self._first), min(entry.last, self._last)
        ends = [*self.columns.extent(first - self._first, last - self._first)]
        ends += [self._edge(number) for number in {entry.first, entry.last} - {first, last}]
        return min(ends), max(ends)

    def _edge(self, number: int) -> int:
        """Return the x of the side of the figure beyond which the EDU with this number lies."""
        return 0 if (number < self._first) == (self._direction == "ltr") else self.columns.width

    def _x_of(self, entry: Entry) -> int:
        return self._x[entry] if entry in self._x else self._edge(entry.first)

    def _y(self, entry: Entry, below: int = 0) -> int:
        return self._rows[entry.depth + below - self.entries[0].depth]

    def _row_positions(self) -> list[int]:
        """Return the y of the bars at each depth, with room for the arcs between them."""
        gaps: dict[int, int] = defaultdict(lambda: LEVEL)
        for parent in (entry for entry in self.entries if entry.children):
            heights = (arc.height + 4 for arc in self._arcs[parent])
            gaps[parent.depth] = max([gaps[parent.depth], *heights])
        return list(accumulate((gaps[d] for d in sorted(gaps)), initial=MARGIN + LABEL_SIZE))

    def _arcs_among(self, parent: Entry) -> Iterator[Arc]:
        """Yield the arcs between a node's children.

        On each side of a nucleus, a farther satellite's arc runs above a nearer one's label.
        """
        sides: dict[tuple[Entry, bool], list[Entry]] = defaultdict(list)
        nucleus = parent.nuclei[0] if parent.nuclei else parent
        for child in parent.children:
            if child.node.role == "nucleus":
                nucleus = child
            elif child in self._x:
                sides[nucleus, child.first < nucleus.first].append(child)
        for (nucleus, before), satellites in sides.items():
            rise, lands = NUMBER_HEIGHT + ARC_HEIGHT, nucleus in self._x
            for satellite in reversed(satellites) if before else satellites:
                start, end = self._x[satellite], self._x_of(nucleus)
                end += lands * (LANDING if end < start else -LANDING)
                room = min(abs(end - start) + OVERHANG, MOST_ROOM)
                label = label_lines(satellite.relation, room)
                arc = Arc(satellite, start, end, rise, room, label, lands)
                yield arc
                rise = arc.height

    def _bar(self, entry: Entry) -> Iterator[Line | Text]:
        y = self._y(entry)
        yield Line([(x, y) for x in self.extent(entry)], "plain", thickness=1.5)
        yield Text("number", (self._x[entry], y - 4), [[Run(entry.numbers)]], "faint")

    def _stems(self, parent: Entry) -> Iterator[Line | Text]:
        """Yield the lines from a node down to its nuclei, and a multinuclear relation's labels."""
        x, foot = self._x[parent], self._y(parent, below=1) - NUMBER_HEIGHT
        shown = [nucleus for nucleus in parent.nuclei if nucleus in self._x]
        feet = {self._x_of(nucleus): nucleus for nucleus in parent.nuclei} if shown else {}
        for end, nucleus in feet.items():
            ink = "plain" if nucleus.relation == SPAN else self._ink(nucleus)
            yield Line([(x, self._y(parent)), (end, foot)], ink)
        named = [nucleus for nucleus in shown if nucleus.relation != SPAN]
        if len({nucleus.relation for nucleus in named}) == 1:
            left, right = self.extent(parent)
            yield self._label(named[0], x, foot - 4, max(2 * min(x - left, right - x), LEAST_ROOM))
            return
        for nucleus in named:
            left, right = self.extent(nucleus)
            yield self._label(nucleus, self._x[nucleus], foot - 4, max(right - left, LEAST_ROOM))

    def _arc(self, arc: Arc) -> Iterator[Line | Text]:
        bar = self._y(arc.satellite)
        foot, top = bar - NUMBER_HEIGHT, bar - arc.rise
        points = [(arc.start, foot), (arc.start, top), (arc.end, top), (arc.end, foot)]
        yield Line(points if arc.lands else points[:3], self._ink(arc.satellite), has_arrow=True)
        # The label keeps to the arc's middle as far as its length allows.
        way, length = 1 if arc.end > arc.start else -1, min(abs(arc.end - arc.start), arc.room)
        label_width = LABEL_SIZE * max(width_of(run.text) for (run,) in arc.label)
        x = arc.start + way * round(min(length / 2, abs(arc.end - arc.start) - label_width / 2))
        yield self._label(arc.satellite, x, top - 4, arc.room)

    def _label(self, entry: Entry, x: int, bottom: int, room: int) -> Text:
        lines = label_lines(entry.relation, room)
        hint = f"probability {entry.score:.2f}" if self._doubt and entry.score is not None else ""
        at = x, bottom - LABEL_LEADING * (len(lines) - 1)
        return Text("relation", at, lines, self._ink(entry), hint=hint)

    def _edu(self, edu: Entry) -> Text:
        marked, (left, right) = self._texts[edu], self.extent(edu)
        lines = [list(marked.runs(*line)) for line in wrap(marked.text, (right - left) / EDU_SIZE)]
        at = self._x[edu], self._y(edu) + EDU_LEADING
        return Text("edu", at, lines, "plain", direction_of(marked.text, self._direction))

    def _ink(self, entry: Entry) -> Ink:
        return "doubt" if self._doubt and entry.doubtful else "relation"

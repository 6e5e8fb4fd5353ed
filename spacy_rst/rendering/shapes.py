"""The lines and texts that a figure consists of, before it is written as SVG or LaTeX."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..text.display import Direction, wrap

Point = tuple[int, int]  # in pixels, from the top left
# What a shape stands for, which decides its colour and its dashes.
Ink = Literal["plain", "faint", "relation", "doubt", "connective", "signal", "secondary"]
Palette = Mapping[Ink, str]  # RGB in hexadecimal

COLOURS: Palette = {
    "plain": "1f2328",
    "faint": "59636e",
    "relation": "0b57b0",
    "doubt": "b84200",
    "connective": "11702f",
    "signal": "8a1c7c",
    "secondary": "00707a",
}
BLACKS: Palette = dict.fromkeys(COLOURS, "000000")
DASHES: dict[Ink, tuple[int, int]] = {"doubt": (4, 3), "secondary": (1, 2)}  # dash and gap
CORNER = 9  # the radius of a line's corners
# Font sizes, and distances between baselines.
EDU_SIZE, EDU_LEADING = 13, 16
LABEL_SIZE, LABEL_LEADING = 11, 12


class Run(NamedTuple):
    """A stretch of text in one style. A connective is underlined, and a signal is slanted."""

    text: str
    is_connective: bool = False
    is_signal: bool = False

    @property
    def ink(self) -> Ink | None:
        """The run's own ink, or None if it takes that of the text around it."""
        return "connective" if self.is_connective else "signal" if self.is_signal else None


@dataclass(frozen=True)
class Line:
    """A line through some points, with rounded corners. Its ink decides whether it is dashed."""

    points: Sequence[Point]
    ink: Ink
    thickness: float = 1
    has_arrow: bool = False

    def arrowhead(self) -> list[Point]:
        """Return the three corners of an arrowhead at the line's last point."""
        (x, y), (across, down) = self.points[-1], bearing(*self.points[-2:])
        back = x - 7 * across, y - 7 * down
        return [(x, y), *((back[0] + n * down, back[1] + n * across) for n in (3, -3))]


@dataclass(frozen=True)
class Text:
    """Some lines of text.

    kind: an EDU's text, a relation's label, a span's EDU numbers, or the key to the signals.
    at: the middle of the first baseline, or its start for a "key".
    hint: what SVG shows when the pointer rests on a relation.
    """

    kind: Literal["edu", "relation", "number", "key"]
    at: Point
    lines: Sequence[Sequence[Run]]
    ink: Ink
    direction: Direction = "ltr"
    hint: str = ""

    @property
    def size(self) -> int:
        """The font size, in pixels."""
        return EDU_SIZE if self.kind == "edu" else LABEL_SIZE

    @property
    def leading(self) -> int:
        """The distance between two baselines, in pixels."""
        return EDU_LEADING if self.kind == "edu" else LABEL_LEADING

    @property
    def bottom(self) -> int:
        """The y of the last baseline."""
        return self.at[1] + self.leading * (len(self.lines) - 1)


@dataclass(frozen=True)
class Drawing:
    """A whole figure, in which the texts lie over the lines.

    Everything in it, text too, is shown at `scale` times its size.
    """

    width: int
    height: int
    scale: float
    lines: Sequence[Line]
    texts: Sequence[Text]


def bearing(start: Point, end: Point) -> Point:
    """Return the direction from one point to another, as -1, 0 or 1 on each axis."""
    return (end[0] > start[0]) - (end[0] < start[0]), (end[1] > start[1]) - (end[1] < start[1])


def label_lines(text: str, room: float) -> list[list[Run]]:
    """Wrap a label to a width in pixels. Returns at least one line, each of a single run."""
    lines = [text[start:end] for start, end in wrap(text, room / LABEL_SIZE)]
    return [[Run(line)] for line in lines or [""]]

"""A figure as lines and text, which SVG and LaTeX each write in their own way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..text.display import Direction, wrap

Point = tuple[int, int]  # in pixels, from the top left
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
DASHES: dict[Ink, tuple[int, int]] = {"doubt": (4, 3), "secondary": (1, 2)}  # on, off
CORNER = 9
EDU_SIZE, EDU_LEADING = 13, 16
LABEL_SIZE, LABEL_LEADING = 11, 12


class Run(NamedTuple):
    """A stretch of a line of text. A connective is underlined, and a signal slanted."""

    text: str
    is_connective: bool = False
    is_signal: bool = False

    @property
    def ink(self) -> Ink | None:
        return "connective" if self.is_connective else "signal" if self.is_signal else None


@dataclass(frozen=True)
class Line:
    """Its corners are rounded, and its ink says whether it is dashed."""

    points: Sequence[Point]
    ink: Ink
    thickness: float = 1
    has_arrow: bool = False

    def arrowhead(self) -> list[Point]:
        (x, y), (across, down) = self.points[-1], heading(*self.points[-2:])
        back = x - 7 * across, y - 7 * down
        return [(x, y), *((back[0] + n * down, back[1] + n * across) for n in (3, -3))]


@dataclass(frozen=True)
class Text:
    """`at` is on the first baseline: at its middle, or at its start for a "key"."""

    kind: Literal["edu", "relation", "number", "key"]
    at: Point
    lines: Sequence[Sequence[Run]]
    ink: Ink
    direction: Direction = "ltr"
    hint: str = ""

    @property
    def size(self) -> int:
        return EDU_SIZE if self.kind == "edu" else LABEL_SIZE

    @property
    def leading(self) -> int:
        return EDU_LEADING if self.kind == "edu" else LABEL_LEADING

    @property
    def bottom(self) -> int:
        return self.at[1] + self.leading * (len(self.lines) - 1)


@dataclass(frozen=True)
class Drawing:
    """Everything in it, text too, is shown at `scale` times its size. Text lies over lines."""

    width: int
    height: int
    scale: float
    lines: Sequence[Line]
    texts: Sequence[Text]


def heading(start: Point, end: Point) -> Point:
    """The signs of the way from one point to another."""
    return (end[0] > start[0]) - (end[0] < start[0]), (end[1] > start[1]) - (end[1] < start[1])


def label_lines(text: str, room: float) -> list[list[Run]]:
    lines = [text[start:end] for start, end in wrap(text, room / LABEL_SIZE)]
    return [[Run(line)] for line in lines or [""]]

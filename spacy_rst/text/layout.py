"""A text as its reader sees it: the characters that are shown, their boxes and their formatting."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate, repeat
from typing import NamedTuple

from .display import UNPRINTABLE
from .structure import VERBATIM

PLACEHOLDER = "\u200b"  # stands for what is shown but is no word, such as the mark of a note
DEEPEST_BOX = 100  # browsers limit how deep elements may nest
ADDRESS = re.compile(r"(https?://|mailto:)\S+", re.I)
# An address in running text. The punctuation after it belongs to the sentence.
BARE_ADDRESS = re.compile(
    r"\bhttps?://(?:[^\s<>()\"“”‘\u200b\u3000-\u303f\uff00-\uffef]|\([^\s<>()]*\))+"
    r"(?<![.,;:!?'’*_~\]])"
)
# These boxes hold only boxes of certain kinds. Anything else is put into one of the first kind.
PARTS = {"ul": ("li",), "ol": ("li",), "table": ("tr",), "tr": ("td", "th")}
BETWEEN_CELLS = " · "


@dataclass
class Box:
    """A block of text, or something that holds such blocks.

    kind: for a block, a block label without a depth, or "rule". Any other box is a "note", or has
        the name of its element in HTML, such as "ol" or "td".
    parent: the index of the box that holds it.
    start, end: the offsets of a block in the shown text.
    details: what else is known of it: a "marker", or a cell's "align", "colspan" and "rowspan".
    """

    kind: str
    parent: int | None
    start: int | None = None
    end: int | None = None
    details: dict[str, str] = field(default_factory=dict)


class Mark(NamedTuple):
    """A formatted stretch of text.

    kind: "link", "picture", "note", or an element of HTML, such as "em" or "del".
    value: a link's address, or the label of the note that the stretch refers to.
    """

    start: int
    end: int
    kind: str
    value: str = ""


class Shown(NamedTuple):
    """A text without its markup, and how it is laid out.

    boxes: in pre-order.
    offsets: for each offset in the source, including its end, the offset in `text`.
    """

    text: str
    boxes: list[Box]
    marks: list[Mark]
    offsets: list[int]

    def extent(self, start: int, end: int) -> tuple[int, int]:
        """Return where a stretch of the source is shown, without the whitespace around it."""
        return _trimmed(self.text, self.offsets[start], self.offsets[end])


class Layout:
    """Builds a `Shown` from the start of a source to its end. Only what is written is shown.

    size: the length of the source.
    """

    def __init__(self, size: int) -> None:
        self.path: list[str] = []  # the kinds of the open boxes, from the outermost
        self.kind = "paragraph"  # that of the open block
        self._open: list[int] = []
        self._boxes: list[Box] = []
        self._block: Box | None = None  # None until the open block has some text
        self._numbers: dict[int, int] = {}  # the next number in each ordered list
        self._gap = "\n"
        self._pieces: list[str] = []
        self._length = self._reached = 0
        self._lengths = [0] * (size + 1)  # how much is shown for each character of the source
        self._marks: list[Mark] = []
        self._begun: dict[str, list[tuple[int, str]]] = defaultdict(list)

    def write(self, text: str, places: Iterable[int] | int) -> None:
        """Add text to the open block.

        places: the offset in the source of each character, or one offset for them all.
        """
        if not (self._block or text.strip() or self.kind in VERBATIM):
            return
        offsets = repeat(places) if isinstance(places, int) else places
        for place, _ in zip(offsets, text, strict=False):
            if not self._block:
                self._start_block(place)
            self._reached = max(self._reached, place)
            self._lengths[self._reached] += 1
        self._pieces.append(text)
        self._length += len(text)

    def block(self, kind: str = "paragraph") -> None:
        """End the open block, and begin one of this kind. A block without text is left out."""
        if self._block:
            self._block.end = self._length
        self._block, self.kind = None, kind

    def rule(self) -> None:
        """Add a line across the page."""
        self.block()
        self._add("rule")

    def open(self, kind: str, number: int | None = None, **details: str) -> None:
        """Begin a box that holds others.

        number: that of an item, or of the first item of a list. Later items count on from it.
        details: as in a Box. In an ordered list, an item's number is put before its marker.
        """
        self.block()
        if len(self.path) >= DEEPEST_BOX:
            return
        box = self._add(kind)
        box.details = {name: value for name, value in details.items() if value}
        if kind == "ol":
            self._numbers[len(self._boxes) - 1] = 1 if number is None else number
        elif kind == "li" and box.parent in self._numbers and box.details:
            number = self._numbers[box.parent] if number is None else number
            self._numbers[box.parent] = number + 1
            box.details["marker"] = f"{number}{details['marker']}"
        elif kind in ("td", "th") and self._boxes[-2].kind != "tr":
            self._gap = BETWEEN_CELLS
        elif kind == "tr":
            self._gap = "\n"
        self._open.append(len(self._boxes) - 1)
        self.path.append(kind)

    def close(self, depth: int) -> None:
        """End the open block, and all but the outermost `depth` of the open boxes."""
        self.block()
        del self._open[depth:], self.path[depth:]

    def begin(self, kind: str, value: str = "") -> None:
        """Begin a mark. It has no effect unless it is ended."""
        self._begun[kind].append((self._length, value))

    def end(self, kind: str) -> None:
        """End the latest mark of a kind, if there is one."""
        if self._begun[kind]:
            start, value = self._begun[kind].pop()
            self._marks.append(Mark(start, self._length, kind, value))

    def finish(self, marks: Iterable[Mark] = ()) -> Shown:
        """Return the result, in which only web and mail addresses are links.

        marks: further marks, with offsets in the source.
        """
        self.block()
        text, offsets = "".join(self._pieces), [0, *accumulate(self._lengths)]
        given = [Mark(offsets[start], offsets[end], *rest) for start, end, *rest in marks]
        is_taken = bytearray(len(text))
        for start, end, kind, _ in {*self._marks, *given}:
            if kind in ("link", "code"):
                is_taken[start:end] = b"\1" * (end - start)
        for box in self._boxes:
            if box.start is not None and box.end is not None and box.kind == "code":
                is_taken[box.start : box.end] = b"\1" * (box.end - box.start)
        bare = (found for found in BARE_ADDRESS.finditer(text) if not is_taken[found.start()])
        every = [*self._marks, *given, *(Mark(*found.span(), "link", found[0]) for found in bare)]
        trimmed = (Mark(*_trimmed(text, start, end), *rest) for start, end, *rest in every)
        return Shown(text, self._boxes, sorted(filter(_is_sound, trimmed)), offsets)

    def _add(self, kind: str) -> Box:
        while (parts := PARTS.get(self.path[-1]) if self.path else None) and kind not in parts:
            self._boxes.append(Box(parts[0], self._open[-1]))
            self._open.append(len(self._boxes) - 1)
            self.path.append(parts[0])
        self._boxes.append(Box(kind, self._open[-1] if self._open else None))
        return self._boxes[-1]

    def _start_block(self, place: int) -> None:
        gap, self._gap = self._gap * bool(self._length), "\n"
        self._lengths[max(self._reached, min(self._reached + 1, place))] += len(gap)
        for begun in self._begun.values():  # marks that wait for this text do not cover the gap
            waiting = bisect_left(begun, (self._length,))
            begun[waiting:] = [(start + len(gap), value) for start, value in begun[waiting:]]
        self._pieces.append(gap)
        self._length += len(gap)
        self._block = self._add(self.kind)
        self._block.start = self._length


def _is_sound(mark: Mark) -> bool:
    is_address = ADDRESS.fullmatch(mark.value) and not UNPRINTABLE.search(mark.value)
    return mark.start < mark.end and bool(mark.kind != "link" or is_address)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end

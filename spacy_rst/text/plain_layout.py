"""The layout of a text without markup, such as a converted document, from its blocks."""

from bisect import bisect_right
from collections.abc import Iterable

from .layout import PLACEHOLDER, Layout, Mark, Shown
from .lead_ins import marker_at
from .structure import VERBATIM, kind_and_level

HOLDERS = {"quote": "blockquote", "note": "note"}
DEEPEST_LIST = 30
SHORTEST_WRAP = 45  # characters. Nobody wraps prose in shorter lines, except in a narrow column.


def plain_layout(
    text: str, blocks: Iterable[tuple[int, int, str]], marks: list[Mark], *, keeps_lines: bool
) -> Shown:
    """Lay out a text. An item keeps the bullet or number that it starts with.

    blocks: the start, the end and the label of each block.
    marks: the text's formatting, of the kinds that doc/formatting.py explains.
    keeps_lines: whether every line break in prose was meant by the writer, and is no mere wrap.
    """
    layout = _NotingLayout(len(text), marks)
    numbers = {mark.start: mark.value for mark in marks if mark.kind == "note"}
    headers = {at for mark in marks if mark.kind == "th" for at in range(mark.start, mark.end)}
    for start, end, label in blocks:
        kind, level = kind_and_level(label)
        depth = 0 if kind == "heading" else 2 * min(level, DEEPEST_LIST)
        layout.close(depth - (kind == "item"))
        is_numbered = any(map(str.isalnum, marker_at(text, start)))
        while len(layout.path) < depth:
            layout.open("li" if len(layout.path) % 2 else "ol" if is_numbered else "ul")
        if kind == "table" and "\t" in text[start:end]:
            _table(layout, text, start, end, headers)
        else:
            if kind in HOLDERS:
                layout.open(HOLDERS[kind], marker=numbers.get(start, ""))
            own = "code" if kind == "table" else label if kind == "heading" else kind
            layout.block("paragraph" if kind in ("item", *HOLDERS) else own)
            words = text[start:end] if kind in VERBATIM else text[start:end].rstrip()
            is_kept = keeps_lines or kind in VERBATIM
            layout.write_from(words if is_kept else _unwrapped(words), start)
        layout.close(depth)
    return layout.finish(mark for mark in marks if mark.kind not in ("th", "note", "note_mark"))


def _unwrapped(words: str) -> str:
    """Return a block with spaces for its line breaks, but keep those of verse or of an address."""
    is_wrapped = any(len(line) >= SHORTEST_WRAP for line in words.split("\n"))
    return words.replace("\n", " ") if is_wrapped else words


class _NotingLayout(Layout):
    """A layout that puts the marks of notes back into the sentences."""

    def __init__(self, size: int, marks: list[Mark]) -> None:
        super().__init__(size)
        notes = {mark.value for mark in marks if mark.kind == "note"}
        self._notes = sorted(
            (end, value) for _, end, kind, value in marks if kind == "note_mark" and value in notes
        )

    def write_from(self, words: str, start: int) -> None:
        """Write the words that stand at an offset of the source."""
        ends = (start, start + len(words))
        first, last = (bisect_right(self._notes, at, key=lambda note: note[0]) for at in ends)
        reached = start
        for at, number in self._notes[first:last]:
            self.write(words[reached - start : at - start], range(reached, at))
            self.begin("note", number)
            self.write(PLACEHOLDER, at - 1)
            self.end("note")
            reached = at
        self.write(words[reached - start :], range(reached, ends[1]))


def _table(layout: _NotingLayout, text: str, start: int, end: int, headers: set[int]) -> None:
    """Add a table that has a line for each row, and tabs between its cells."""
    while start and text[start - 1] == "\t":  # its first cells are empty
        start -= 1
    rows = [line.split("\t") for line in text[start:end].split("\n")]
    layout.open("table")
    depth = len(layout.path)
    for row in rows:
        layout.open("tr")
        for cell in row:
            layout.open("th" if start in headers else "td")
            layout.write_from(cell, start)
            layout.close(depth + 1)
            start += len(cell) + 1
        layout.close(depth)

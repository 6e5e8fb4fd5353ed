"""Plain text: its paragraphs and list items, read through hard wraps and page breaks."""

import re
from collections.abc import Iterator
from itertools import compress, pairwise

from .parts import Block, Edit, Structure

LINE_BREAK = re.compile(r"\r{0,2}\n|[\r\v\f\x85\u2028\u2029]")
PARAGRAPH_SEPARATOR = "\u2029"  # worth a blank line
LINE = re.compile(r"\S(?:[^\n\r\v\f\x85\u2028\u2029]*\S)?")


def read_plain(text: str, paragraphs: str) -> Structure:
    lines = list(LINE.finditer(text))
    gaps = [text[a.end() : b.start()] for a, b in pairwise(lines)]
    breaks = [len(LINE_BREAK.findall(gap)) + gap.count(PARAGRAPH_SEPARATOR) for gap in gaps]
    if paragraphs == "auto":
        paragraphs = "blank_lines" if max(breaks, default=0) > 1 else "line_breaks"
    needed = {"blank_lines": 2, "line_breaks": 1, "none": float("inf")}[paragraphs]
    opens = [True, *(count >= needed for count in breaks)]
    return Structure([Block(x.start(), "paragraph") for x in compress(lines, opens)], [])


def mended_words(text: str) -> Iterator[Edit]:
    return iter(())

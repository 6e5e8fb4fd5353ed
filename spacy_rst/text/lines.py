"""What the lines of a text show: where sentences end, and whether it was wrapped at a margin."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy
from spacy.pipeline import Sentencizer

from .languages import IDEOGRAPHIC, SYLLABIC
from .structure import Edit

LINE_BREAK = re.compile(r"\r{0,2}\n|[\r\v\f\x85\u2028\u2029]")
LINE = re.compile(r"\S(?:[^\n\r\v\f\x85\u2028\u2029]*\S)?")
Line = re.Match[str]  # without the spaces at its ends

STOPS = re.escape("".join(Sentencizer.default_punct_chars) + ":：…")
SENTENCE_END = re.compile(rf"[{STOPS}][\s\"'“”‘’«»()\[\]」』）\d]*$")  # the digits cite a note
UNSPACED = re.compile(f"[{IDEOGRAPHIC}{SYLLABIC}]")
FIRST_WORD = re.compile(rf"{UNSPACED.pattern}|\S+")
LETTERS = re.compile(r"[^\W\d_]+")
HYPHEN = re.compile(r"[^\s\d-][-\u2010\xad]")

NARROWEST, WIDEST = 20, 200  # margins, in columns
FULL = 0.75  # of the usual width; in a proportional font, full lines differ in length


def ends_sentence(line: Line) -> bool:
    return bool(SENTENCE_END.search(line[0][-20:]))


def runs_on(line: Line, following: Line) -> bool:
    """Whether the sentence plainly goes on in the next line, which only letter case can show."""
    word = LETTERS.match(following[0])
    return bool(word and word[0].islower()) and not ends_sentence(line)


def width(text: str) -> int:
    """In columns: a Chinese character takes two, and a combining mark none."""
    if text.isascii():
        return len(text)
    solid = (char for char in text if unicodedata.category(char) != "Mn")
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in solid)


def reach(line: Line, following: Line) -> int:
    """How wide the line would be with the next word on it."""
    word = FIRST_WORD.match(following[0])
    return width(f"{line[0]} {word and word[0]}")


def margin_of(lines: Sequence[Line]) -> float | None:
    """The least `reach` of a line that was wrapped; None if the text was not.

    In wrapped text many lines are about as wide as the widest, and end in mid-sentence.
    """
    widths = numpy.array([width(line[0]) for line in lines])
    usual = numpy.quantile(widths, 0.9, method="higher")
    if not NARROWEST <= usual <= WIDEST or (widths > usual / FULL).mean() > 0.03:
        return None
    is_full = widths >= FULL * usual
    full = [pair for pair, wide in zip(pairwise(lines), is_full, strict=False) if wide]
    unfinished = [(a, b) for a, b in full if not ends_sentence(a)]
    broken = [(a, b) for a, b in unfinished if not b[0][0].isupper()]  # fewer in German
    if len(broken) < 2 and not any(runs_on(*pair) for pair in broken):
        return None  # a headline
    if len(unfinished) < len(full) / 3 or len(broken) < len(full) / 5 or len(full) < len(lines) / 5:
        return None
    least = numpy.quantile([reach(*pair) for pair in broken], 0.03, method="lower")
    return float(min(least, widths.max() + 1))  # few lines are known to be broken in a short text


def mend(line: Line, following: Line) -> list[Edit]:
    """Read through a break in a word, or in a script that has no spaces."""
    if HYPHEN.fullmatch(line[0][-2:]) and (rest := LETTERS.match(following[0])):
        if rest[0][0].isupper() and not line[0][-2].isupper():  # as in Anglo-Saxon
            return [Edit(line.end(), following.start())]
        return [Edit(line.end() - 1, following.start() + rest.end(), rest[0])]
    if UNSPACED.match(line[0][-1]) and UNSPACED.match(following[0]):
        return [Edit(line.end(), following.start())]
    return []

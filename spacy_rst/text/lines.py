"""Evidence from the lines of a text: where sentences end, and whether it was hard-wrapped."""

import re
import unicodedata
from collections.abc import Container, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy
from spacy.pipeline import Sentencizer

from .hyphens import WORD, is_suspended, keeps_hyphen
from .languages import IDEOGRAPHIC, SYLLABIC
from .structure import Edit

LINE_BREAK = re.compile(r"\r{0,2}\n|[\r\v\f\x85\u2028\u2029]")
LINE = re.compile(r"\S(?:[^\n\r\v\f\x85\u2028\u2029]*\S)?")
Line = re.Match[str]  # a match of LINE, which leaves out the spaces at a line's ends

STOPS = re.escape("".join(Sentencizer.default_punct_chars) + ":：…")
SENTENCE_END = re.compile(rf"[{STOPS}][\s\"'“”‘’«»()\[\]」』）\d]*$")  # digits: a footnote
UNSPACED = re.compile(f"[{IDEOGRAPHIC}{SYLLABIC}]")
FIRST_WORD = re.compile(rf"{UNSPACED.pattern}|\S+")
LETTERS = re.compile(r"[^\W\d_]+")
SOFT_HYPHEN = "\xad"
HYPHENS = f"-\u2010{SOFT_HYPHEN}"
WHOLE_WORD = re.compile(WORD)
BROKEN_WORD = re.compile(rf"({WORD})[^\w\s-]?[{HYPHENS}]\Z")  # a vowel sign is no letter to `re`
LONGEST_WORD = 60

MIN_MARGIN, MAX_MARGIN = 20, 200  # in columns
FULL_LINE = 0.75  # share of the usual width; in a proportional font, full lines differ in length
MAX_INDENT = 90


class Part(NamedTuple):
    """What a line of plain text is, where that is more than prose.

    kind: the kind of its block.
    opens: whether it starts that block.
    prefix: the number of characters at its start that are markup.
    """

    kind: str
    opens: bool
    prefix: int = 0


def indent_of(line: Line) -> int:
    """Return the columns of whitespace before a line."""
    before = line.string[max(0, line.start() - MAX_INDENT) : line.start()]
    return len(before[len(before.rstrip(" \t\u3000")) :].expandtabs(4)[:MAX_INDENT])


def ends_sentence(line: Line) -> bool:
    """Tell whether a line ends in a full stop, a colon or the like, in any script."""
    return bool(SENTENCE_END.search(line[0][-20:]))


def runs_on(line: Line, following: Line) -> bool:
    """Tell whether a sentence plainly goes on in the next line, as a lower-case word shows."""
    word = LETTERS.match(following[0])
    return bool(word and word[0].islower()) and not ends_sentence(line)


def width(text: str) -> int:
    """Return the width in columns. A Chinese character takes two, and a combining mark none."""
    if text.isascii():
        return len(text)
    spacing = (char for char in text if unicodedata.category(char) != "Mn")
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in spacing)


def reach(line: Line, following: Line) -> int:
    """Return the width that a line would have with the first word of the next line added."""
    word = FIRST_WORD.match(following[0])
    return width(f"{line[0]} {word and word[0]}")


def margin_of(lines: Sequence[Line]) -> float | None:
    """Estimate the margin at which a text was hard-wrapped, or return None if it was not.

    In wrapped text many lines are about as wide as the widest, and end in mid-sentence. The margin
    is the least `reach` of such a line, outliers aside. So a line with a smaller `reach` was ended
    on purpose.
    """
    widths = numpy.array([width(line[0]) for line in lines])
    usual = numpy.quantile(widths, 0.9, method="higher")
    if not MIN_MARGIN <= usual <= MAX_MARGIN or (widths > usual / FULL_LINE).mean() > 0.03:
        return None
    is_full = widths >= FULL_LINE * usual
    full = [pair for pair, wide in zip(pairwise(lines), is_full, strict=False) if wide]
    unfinished = [(a, b) for a, b in full if not ends_sentence(a)]
    broken = [(a, b) for a, b in unfinished if not b[0][0].isupper()]  # fewer in German
    if len(broken) < 2 and not any(runs_on(*pair) for pair in broken):
        return None  # too little evidence: such a line may be a headline
    if len(unfinished) < len(full) / 3 or len(broken) < len(full) / 5 or len(full) < len(lines) / 5:
        return None
    least = numpy.quantile([reach(*pair) for pair in broken], 0.03, method="lower")
    # A short text has few broken lines to estimate from, so its widest line caps the margin.
    return float(min(least, widths.max() + 1))


def rejoin(line: Line, following: Line, words: Container[str]) -> list[Edit]:
    """Return the edit, if any, that joins two lines broken inside a word.

    The break is either at a hyphen, or in a script that puts no spaces between words.

    words: the text's words, as `words_in` gives them.
    """
    closed_up = [Edit(line.end(), following.start())]
    if UNSPACED.match(line[0][-1]) and UNSPACED.match(following[0]):
        return closed_up
    broken = line[0][-1] in HYPHENS and BROKEN_WORD.search(line[0][-LONGEST_WORD:])
    if not (broken and (rest := WHOLE_WORD.match(following[0]))):
        return []
    if line[0][-1] != SOFT_HYPHEN and keeps_hyphen(broken[1], rest[0], words):
        return [] if is_suspended(broken[1], rest[0]) else closed_up
    syllables = rest[0].partition("-")[0]
    return [Edit(line.end() - 1, following.start() + len(syllables), syllables)]

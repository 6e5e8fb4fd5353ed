"""Preparing a user's text for display: safe characters, writing direction and line wrapping."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal

Direction = Literal["ltr", "rtl"]

# Control characters, direction overrides, and what XML cannot hold.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufffe\uffff]")
NEVER_STARTS_LINE = set(",.;:!?)]،؛؟，。、；：！？）》」』】”’")
NEVER_ENDS_LINE = set("([（《「『【“‘")


def printable(text: str) -> str:
    """Return the text on one line, with U+FFFD for each control character and the like."""
    return UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def direction_of(text: str, default: Direction = "ltr") -> Direction:
    """Return the direction in which most of the letters run, or `default` in a tie.

    The first letter alone would mislead where a text opens with a foreign name.
    """
    kinds = [unicodedata.bidirectional(character) for character in text]
    lead = kinds.count("R") + kinds.count("AL") - kinds.count("L")
    return default if not lead else "rtl" if lead > 0 else "ltr"


def width_of(text: str) -> float:
    """Estimate the width of a text in ems, for a sans-serif font.

    The estimate errs on the wide side, because the viewer chooses the font.
    """
    return sum(map(_character_width, text))


def wrap(text: str, width: float) -> Iterator[tuple[int, int]]:
    """Yield the start and end offsets of lines that are at most `width` ems wide.

    A word is cut only if it is wider than a whole line.
    """
    start = 0
    while start < len(text):
        end, used = start + 1, _character_width(text[start])
        while end < len(text) and (used := used + _character_width(text[end])) <= width:
            end += 1
        if end < len(text):
            end = next((at for at in range(end, start, -1) if _can_break(text, at)), end)
        yield start, end - (text[end - 1] == " ")
        start = end + text.startswith(" ", end)


def words_of(text: str) -> Iterator[str]:
    """Split a text at every place where a line may break."""
    cuts = [at for at in range(1, len(text)) if _can_break(text, at)]
    return (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))


def _can_break(text: str, at: int) -> bool:
    before, after = text[at - 1], text[at]
    if text[at : at + 2].lstrip()[:1] in NEVER_STARTS_LINE:  # tokenised text has a space before it
        return False
    if " " in (before, after):
        return True
    if before in NEVER_ENDS_LINE or not _character_width(after):
        return False
    return before in "-/—" or _is_wide(before) or _is_wide(after)


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


@lru_cache(maxsize=4096)
def _character_width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if _is_wide(character) or character in "MW@%—…":
        return 1.0
    if character in " fijlrtI.,:;!'()-":
        return 0.34
    if character in "mw":
        return 0.85
    return 0.75 if character.isupper() else 0.58

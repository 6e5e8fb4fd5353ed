"""Edits for full stops that mislead the models.

A footnote's number can hide the end of a sentence, and an abbreviation can look like one.
"""

import re

from .structure import Aid, Edit

FOOTNOTE = re.compile(r"[.!?](?<=[^\W\d_]{4}.)(\d{1,3}(?:[,–-]\d{1,3})*)(?=\s+([^\W\d_]))")
NOTE_MARK = re.compile(r"\[\^[^\s\[\]]+\]")  # as Markdown writes it: [^1]
BEFORE_A_WORD = re.compile(r"\. (?=(&|[^\W\d_]+))")
LAST_WORD = re.compile(r"[^\W\d_]*\Z")
LONGEST_ABBREVIATION = 5


def footnote_numbers(text: str) -> list[Edit]:
    """Return edits that hide footnote numbers, as in "that year.12 Farmers"."""
    return [Edit(*match.span(1)) for match in FOOTNOTE.finditer(text) if match[2].isupper()]


def abbreviation_stops(text: str) -> list[Edit]:
    """Return edits that hide the full stops of abbreviations, as in "the Dept. of Health".

    There are none if the writer seems to start sentences in lower case, which shows in a lower-case
    word after a long word and a full stop.
    """
    stops: list[Edit] = []
    for match in BEFORE_A_WORD.finditer(text):
        if match[1].islower() or match[1] == "&":
            word = LAST_WORD.findall(text, max(0, match.start() - 20), match.start())[0]
            if len(word) > LONGEST_ABBREVIATION:
                return []
            if word.istitle():
                stops.append(Aid(match.start(), match.start() + 1))
    return stops

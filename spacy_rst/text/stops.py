"""Edits for full stops that mislead the models.

A footnote's number can hide the end of a sentence, and an abbreviated unit can look like one.
"""

import re

from .structure import Aid, Edit

FOOTNOTE = re.compile(r"[.!?](?<=[^\W\d_]{4}.)(\d{1,3}(?:[,–-]\d{1,3})*)(?=\s+([^\W\d_]))")
UNIT = re.compile(r"[\d¼-¾] ?(?:tb?sps?|tbs|pkgs?|tabs?|caps?|oz|lbs?|qt|pt|gal|doz)(\.) (?=[a-z])")
NOTE_MARK = re.compile(r"\[\^[^\s\[\]]+\]")  # as Markdown writes it: [^1]


def footnote_numbers(text: str) -> list[Edit]:
    """Return edits that hide footnote numbers, as in "that year.12 Farmers"."""
    return [Edit(*match.span(1)) for match in FOOTNOTE.finditer(text) if match[2].isupper()]


def unit_stops(text: str) -> list[Edit]:
    """Return edits that hide the full stop of a measure, as in "1 tsp. salt"."""
    return [Aid(*match.span(1)) for match in UNIT.finditer(text)]

"""Edits for the number of a footnote, which can hide the end of a sentence from the models."""

import re

from .structure import Edit

FOOTNOTE = re.compile(r"[.!?](?<=[^\W\d_]{4}.)(\d{1,3}(?:[,–-]\d{1,3})*)(?=\s+([^\W\d_]))")
NOTE_MARK = re.compile(r"\[\^[^\s\[\]]+\]")  # as Markdown writes it: [^1]


def footnote_numbers(text: str) -> list[Edit]:
    """Return edits that hide footnote numbers, as in "that year.12 Farmers"."""
    return [Edit(*match.span(1)) for match in FOOTNOTE.finditer(text) if match[2].isupper()]

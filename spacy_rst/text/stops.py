"""Full stops that mislead the models: one hidden by a footnote's number, one that ends nothing."""

import re

from .structure import Edit

FOOTNOTE = re.compile(r"[.!?](?<=[^\W\d_]{4}.)(\d{1,3}(?:[,–-]\d{1,3})*)(?=\s+([^\W\d_]))")
BEFORE_A_WORD = re.compile(r"\. (?=(&|[^\W\d_]+))")
LAST_WORD = re.compile(r"[^\W\d_]*\Z")
LONGEST_ABBREVIATION = 5


def footnote_numbers(text: str) -> list[Edit]:
    """As in "that year.12 Farmers", where the number has lost its superscript."""
    return [Edit(*found.span(1)) for found in FOOTNOTE.finditer(text) if found[2].isupper()]


def abbreviation_stops(text: str) -> list[Edit]:
    """As in "the Dept. of Health", unless the writer starts sentences in lower case."""
    stops = []
    for found in BEFORE_A_WORD.finditer(text):
        if found[1].islower() or found[1] == "&":
            word = LAST_WORD.findall(text, max(0, found.start() - 20), found.start())[0]
            if len(word) > LONGEST_ABBREVIATION:
                return []
            if word.istitle():
                stops.append(Edit(found.start(), found.start() + 1))
    return stops

"""The links and emphasis of an element, as a style for each of its letters.

A letter is any character that is neither whitespace nor invisible. Readers change an element's
spaces and put markers before it, so its styles are counted from its last letter, and hold through
all that.
"""

import re
from collections.abc import Iterator, Sequence

from ...doc.record import Json
from ...text.layout import ADDRESS

Style = tuple[tuple[str, str], ...]  # the kind and the value of each mark, as in doc/formatting.py

INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ud800-\udfff\ufeff]")
HYPERLINK = re.compile(r'\s*HYPERLINK\s+"([^"]*)"(?:\s+\\l\s+"([^"]*)")?', re.I)
LONGEST_INSTRUCTION = 2100  # of a field, which is enough for a web address
HEADER: Style = (("th", ""),)


def style_of(*, is_bold: bool = False, is_italic: bool = False, address: str = "") -> Style:
    """Return a style. Only a web or mail address makes a link."""
    address = address.strip().replace(" ", "%20")
    is_link = bool(ADDRESS.fullmatch(address)) and address.isprintable()
    return (("strong", ""),) * is_bold + (("em", ""),) * is_italic + (("link", address),) * is_link


def address_in(instruction: str) -> str:
    """Return the address that a field of a word processor links to, or else ""."""
    found = HYPERLINK.match(instruction)
    return "#".join(filter(None, found.groups())) if found else ""


def letters_in(text: str) -> int:
    """Return the number of a text's letters."""
    return sum(map(len, INVISIBLE.sub("", text).split()))


def padded(text: str, styles: Sequence[Style]) -> list[Style]:
    """Return a style for every letter of a text, given those of its last letters."""
    count = letters_in(text)
    return [*[()] * (count - len(styles)), *styles[max(len(styles) - count, 0) :]]


def marks_of(text: str, styles: Sequence[Style], offset: int) -> Iterator[Json]:
    """Yield each formatted stretch of a text without invisible characters, in our JSON format.

    offset: where the text starts in its document.
    """
    places = (at for at, character in enumerate(text, offset) if not character.isspace())
    open_marks: dict[tuple[str, str], Json] = {}
    found = []
    for at, style in zip(places, padded(text, styles), strict=True):
        open_marks = {key: open_marks.get(key, {}) for key in style}
        for (kind, value), mark in open_marks.items():
            if not mark:
                mark.update(start=at, kind=kind, **({"value": value} if value else {}))
                found.append(mark)
            mark["end"] = at + 1
    yield from found

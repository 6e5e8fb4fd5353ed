"""A document's typed elements, and the text, blocks and pages that they make.

The text is plain: it holds what a reader sees and no markup, and is never parsed as Markdown.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...doc.record import Json
from ...text.structure import kind_and_level, label_at
from ..jsonl import FORMAT, VERSIONS
from .letter_styles import INVISIBLE, Style, marks_of

VERBATIM = {"code", "formula", "table"}  # their spaces, tabs and line breaks are kept
DEEPEST_HEADING, DEEPEST_LIST = 6, 99
SCRIPTED = "0123456789+-−–=()"
SUPERSCRIPTS = dict(zip(SCRIPTED + "n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ", strict=True))
SUBSCRIPTS = dict(zip(SCRIPTED, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))
# Raised text that means the same on the line: an ordinal's ending, a sign, or a reference.
RAISED_FOR_LOOKS = re.compile(r"st|nd|rd|th|er|re|ème|TM|\[.*\]|[\W⁰¹²³⁴-⁹]*")


class Element(NamedTuple):
    """One block of a document, or the part of a block that stands on one page.

    kind: "heading", "paragraph", "item", "quote", "code", "formula", "table", "caption", "note" or
        "front_matter".
    text: what a reader sees. An item starts with its bullet or number. A table has a line for each
        row, with tabs between its cells.
    level: a heading's level, or else the depth in lists, which is 0 outside any list.
    page: the number of its page or slide, from 1, if the file has pages.
    continues: whether it is the rest of the element before it, after a page break. Its text is then
        added to that block as it is, so it starts with a space unless a word was broken.
    styles: the links and emphasis of its last letters, as letter_styles.py explains.
    """

    kind: str
    text: str
    level: int = 0
    page: int | None = None
    continues: bool = False
    styles: Sequence[Style] = ()


def record_of(elements: Iterable[Element]) -> Json:
    """Join elements into a document in our JSON format, with a blank line between two blocks.

    Blank elements are left out. Notes move to the end, so that they interrupt no paragraph or list.
    """
    pieces: list[str] = []
    blocks: list[Json] = []
    pages: list[Json] = []
    formatting: list[Json] = []
    end = 0
    for element in sorted(elements, key=lambda element: element.kind == "note"):
        if not (text := _tidied(element)):
            continue
        is_new = not (element.continues and blocks)
        gap = "\n\n" * bool(blocks) if is_new else " " * element.text[0].isspace()
        start = end + len(gap)
        end = start + len(text)
        pieces += [gap, text]
        if is_new:
            blocks.append({"start": start, "label": _label(element)})
        blocks[-1]["end"] = end
        formatting += marks_of(text, element.styles, start) if any(element.styles) else ()
        if element.page and (not pages or pages[-1]["page"] != element.page):
            pages.append({"start": start, "page": element.page})
    layers = {"paragraphs": "blank_lines", "blocks": blocks, "pages": pages}
    layers |= {"formatting": formatting} if formatting else {}
    return VERSIONS.stamped({"format": FORMAT, "text": "".join(pieces), **layers})


def superscript(text: str) -> str:
    """Return raised text so that an exponent stays one: "⁶" for "6", and "^(x+1)" for "x+1"."""
    is_exponent = any(map(str.isalnum, text)) and not RAISED_FOR_LOOKS.fullmatch(text.strip())
    return _scripted(text, SUPERSCRIPTS, "^") if is_exponent else text


def subscript(text: str) -> str:
    """Return lowered text so that an index stays one: "₂" for "2", and "_max" for "max"."""
    return _scripted(text, SUBSCRIPTS, "_") if any(map(str.isalnum, text)) else text


def _scripted(text: str, characters: dict[str, str], sign: str) -> str:
    """Use Unicode's small characters if it has them all, and otherwise put the sign in front."""
    core = text.strip()
    if all(character in characters for character in core):
        return text.replace(core, "".join(map(characters.__getitem__, core)))
    return text.replace(core, f"{sign}{core}" if core.isalnum() else f"{sign}({core})")


def _tidied(element: Element) -> str:
    """Return an element's text without invisible characters and, in prose, without spare spaces."""
    lines = INVISIBLE.sub("", element.text).splitlines()
    if element.kind in VERBATIM:
        text = "\n".join(line.rstrip() for line in lines)
        # A table's first cell may be empty, and then a tab keeps the columns in line.
        return text.lstrip("\n" if element.kind == "table" else None).rstrip()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def _label(element: Element) -> str:
    deepest = DEEPEST_HEADING if element.kind == "heading" else DEEPEST_LIST
    least = int(element.kind in ("heading", "item"))
    label = label_at(element.kind, min(max(element.level, least), deepest))
    kind_and_level(label)
    return label

"""Taking footnotes and endnotes out of a page, and their marks out of its sentences."""

import re
from collections.abc import Iterator
from posixpath import basename
from urllib.parse import unquote

from turbohtml import Element as Tag

from .html_styles import BLOCK_TAGS, BLOCKS, HEADINGS

KINDS = ("footnote", "footnotes", "endnote", "endnotes", "rearnote", "rearnotes", "sidenote")
NOTES = ", ".join(rf".{kind}, [role=doc-{kind}], [epub\:type~={kind}]" for kind in KINDS)
MARKS = r"[role=doc-noteref], [epub\:type~=noteref]"
BACK_LINKS = r"[role=doc-backlink], [epub\:type~=backlink]"
SIGN = r"\d{1,4}|[a-z]|[ivx]{1,5}|[*†‡]{1,3}|[⁰¹²³⁴-⁹]{1,4}"
MARK = re.compile(rf"\[([a-z]+ )?({SIGN})\]|\(({SIGN})\)|({SIGN})[.)]?", re.IGNORECASE)
BACK = re.compile(r"[↩↑⤴←^][\ufe0e\ufe0f]?\d*")
MARK_NAME = re.compile(r"note|(?<![a-z])(fn|ftn|edn)", re.IGNORECASE)
AFTER_CLAUSE = re.compile(r"(\D[.,]|\d{4}[.,]|[;:!?”\"’»])\Z")  # where no exponent can stand
ISOTOPE = re.compile(r"(?!A |I |In |As |At )[A-Z][a-z]?\b")  # after its raised mass number
AFTER_WORD = re.compile(r"[^\W\d_]{4}\Z")


class Notes:
    """Finds the notes of a file's pages. A mark on one page may lead to a note on a later one.

    The attribute `page` is the current page's file name, if the file has several pages.
    """

    def __init__(self) -> None:
        self.page = ""
        self._targets: set[tuple[str, str | None]] = set()  # the page and id that marks lead to

    def take_from(self, root: Tag) -> list[Tag]:
        """Remove the marks and the notes from a page, and return the notes in order."""
        root.remove(BACK_LINKS)
        notes = {tag for tag in root.select(NOTES) if _can_be_note(tag)}
        marks, targets = [], []
        unlinked = set()
        for tag in root.iter_elements():
            ids = {(self.page, tag.attr("id")), (self.page, tag.attr("name"))}
            if ids & self._targets:
                targets.append(tag)
            if tag.tag == "a" and (BACK.fullmatch(tag.text.strip()) or _is_mark(tag)):
                address, _, target = unquote(tag.attr("href") or "").partition("#")
                self._targets.add((self.page and (basename(address) or self.page), target))
                marks.append(tag)
            elif tag.tag == "sup" and re.fullmatch(r"[\d,–\s*†‡]+", sign := tag.text.strip()):
                before = _text_before(tag)
                if AFTER_CLAUSE.search(before):
                    marks.append(tag)
                elif AFTER_WORD.search(before):
                    unlinked.add(sign)
        opening = _opening_signs(root, unlinked | {tag.text.strip() for tag in marks})
        notes.update(_notes_at([*targets, *opening.values()]))
        for tag in root.iter_elements("sup"):
            if tag.text.strip() in opening and AFTER_WORD.search(_text_before(tag)):
                marks.append(tag)
        inside = {tag for note in notes if notes.isdisjoint(note.ancestors) for tag in _all(note)}
        for mark in marks:
            if mark not in inside or BACK.fullmatch(mark.text.strip()) or _text_before(mark):
                _remove_mark(mark)
        taken = [tag for tag in root.iter_elements() if tag in notes and tag.parent not in inside]
        return [tag.extract() for tag in taken]


def _all(note: Tag) -> list[Tag]:
    return list(note.iter_elements(include_self=True))


def _can_be_note(tag: Tag) -> bool:
    return tag.tag not in ("a", "sup", "html") and not MARK.fullmatch(tag.text.strip())


def _is_mark(link: Tag) -> bool:
    """Tell whether a link is the mark of a note, and not a word of its sentence."""
    if link.matches(MARKS):
        return True
    _, _, target = (link.attr("href") or "").partition("#")
    if not (target and MARK.fullmatch(text := link.text.strip())):
        return False
    is_named = MARK_NAME.search(f"{target} {link.attr('class')}")
    before = _text_before(link)
    is_set_off = not text[0].isalnum()
    is_attached = before[-1:].strip() not in ("", "(", "[")
    is_raised = link.closest("sup") or link.select_one("sup")
    return bool(
        is_raised or (is_named and is_set_off) or (is_attached and (is_named or is_set_off))
    )


def _notes_at(targets: list[Tag]) -> Iterator[Tag]:
    """Yield the notes that marks lead to. A heading or a whole section is none."""
    named = set(targets)
    for block in filter(None, {target.closest(BLOCKS) for target in targets}):
        is_section = block.tag != "li" and block.select_one(HEADINGS if block in named else BLOCKS)
        if not (is_section or block.matches(f"{HEADINGS}, body, table, figure, pre")):
            yield block


def _opening_signs(root: Tag, signs: set[str]) -> dict[str, Tag]:
    """Return those of these signs that open a paragraph, raised, as that of a note does."""
    return {
        tag.text.strip(): tag
        for tag in root.select(":is(p, li, div) > sup:first-child")
        if tag.text.strip() in signs
        and not _text_before(tag).strip()
        and not ISOTOPE.match(tag.next_sibling.text if tag.next_sibling else "")
    }


def _text_before(tag: Tag) -> str:
    """Return the end of the text that an element follows in its block."""
    for node in (tag, *tag.ancestors):
        if not isinstance(node, Tag) or node.tag in BLOCK_TAGS:
            break
        if (before := node.previous_sibling) and (text := before.text).strip():
            return "" if isinstance(before, Tag) and before.tag in BLOCK_TAGS else text[-10:]
        if before and before.previous_sibling:
            return " "
    return ""


def _remove_mark(mark: Tag) -> None:
    """Remove a mark, with the brackets and commas that were raised along with it."""
    raised = mark.parent
    mark.extract()
    if isinstance(raised, Tag) and raised.tag == "sup" and not any(map(str.isalnum, raised.text)):
        raised.extract()

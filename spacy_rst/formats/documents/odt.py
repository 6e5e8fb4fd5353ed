"""OpenDocument texts (.odt), as a word processor shows them once tracked changes are accepted."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..source import Source
from .archive import ENCRYPTED, Archive, wrong_kind
from .archive_xml import Node, attribute, children, find, integer, name_of, walk
from .elements import Element
from .letter_styles import style_of
from .odt_styles import Styles
from .word_equations import mathml_text
from .word_processing import Role, Story, role_of
from .word_symbols import LEVELS, ListCounter, in_font

MANIFEST = "META-INF/manifest.xml"
UNSEEN = {
    *("annotation", "tracked-changes", "note-citation", "number", "ruby-text", "script"),
    *("title", "desc", "binary-data", "forms", "event-listeners"),
}
DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
TITLE_FIELD = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}title"  # not a picture's title
SPACES = re.compile("[ \t\r\n]+")
MOST_SPACES = 80
MOST_REPEATED = 100_000  # characters and cells that the repeats of rows and cells may add to a file


def elements(source: Source) -> list[Element]:
    """Return the body of an OpenDocument text, followed by its footnotes and endnotes."""
    with Archive(source) as archive:
        if MANIFEST in archive.names and b"encryption-data" in archive.read(MANIFEST):
            raise source.error("contents", ENCRYPTED)
        content = archive.xml("content.xml")
        if (body := find(content, "body", "text")) is None:
            raise wrong_kind(source)
        common = archive.xml("styles.xml") if "styles.xml" in archive.names else None
        reader = _Reader(archive, Styles(content, common), body)
        walk(body, reader.visit)
        if reader.repeated > MOST_REPEATED:
            source.warn("tables", "some cells repeat too often, and are given only once.")
        return reader.story.finish() + reader.notes


@dataclass
class _List:
    """An open list. `is_due` says that the next paragraph starts an item."""

    style: str
    counter: ListCounter
    depth: int
    is_due: bool = False


class _Reader:
    """The state of a walk through one OpenDocument text."""

    def __init__(self, archive: Archive, styles: Styles, body: Node) -> None:
        self.archive, self.styles = archive, styles
        self.story = Story()
        self.notes: list[Element] = []
        self.look: dict[str, str] | None = None  # it is None outside paragraphs
        self.list: _List | None = None
        self.counters: dict[tuple[str, str], ListCounter] = {}  # by a list's id, and by its style
        self.headings = ListCounter()
        self.repeated = self.note_count = 0
        regions = children(find(body, "tracked-changes"))
        self.deletions = {attribute(at, "id") for at in regions if find(at, "deletion") is not None}
        self.deleting: set[str] = set()

    def visit(self, node: Node) -> Iterable[Node]:
        name = name_of(node)
        if _is_unseen(name, node):
            return ()
        match name:
            case "p" | "h":
                return self._paragraph(node)
            case "list" | "numbered-paragraph":
                return self._list(node)
            case "list-item" if self.list:
                self._start_item(self.list, node)
            case "table":
                return self._table(node)
            case "table-row" if self.story.tables:
                return self._row(node)
            case "table-cell" if self.story.tables:
                return self._cell(node)
            case "covered-table-cell" if self.story.tables:
                return self._cell(node, is_covered=True)
            case "change-start" if attribute(node, "change-id") in self.deletions:
                self.deleting.add(attribute(node, "change-id"))
            case "change-end":
                self.deleting.discard(attribute(node, "change-id"))
            case "s":
                self._add(" " * min(integer(attribute(node, "c"), 1), MOST_SPACES))
            case "tab" | "line-break":
                self._add("\t" if name == "tab" else "\n")
            case "note":
                return self._apart(node, is_note=True) if self._is_shown() else ()
            case "frame" if (formula := self._formula(find(node, "object"))) is not None:
                self.story.add(formula, "math")
                return ()
            case _ if node.tag.startswith(DRAWING) and self.look is not None:
                return self._apart(node, is_note=False) if self._is_shown() else ()
            case _ if self.look is not None:
                return self._span(node, self.look)
        return node

    def _is_shown(self) -> bool:
        look = self.look or {}
        is_struck = look.get("text-line-through-style", "none") != "none"
        return not (self.deleting or is_struck or look.get("display") == "none")

    def _add(self, text: str) -> None:
        if text and self.look is not None and self._is_shown():
            position = self.look.get("text-position", "")
            shift = (
                1
                if position.startswith("super")
                else -1
                if position.startswith("sub")
                else integer(position)
            )
            setting = "raised" if shift > 0 else "lowered" if shift else ""
            style = style_of(
                is_bold=self.look.get("font-weight") in ("bold", "600", "700", "800", "900"),
                is_italic=self.look.get("font-style") in ("italic", "oblique"),
                address=self.look.get("href", ""),
            )
            text = in_font(text, self.look.get("font-name", "").rstrip("1"))
            self.story.add(text, setting, style)

    def _span(self, node: Node, look: dict[str, str]) -> Iterator[Node]:
        """Add the text in a paragraph, a span or a field, which inherits `look`."""
        outer = self.look
        style = attribute(node, "style-name") if name_of(node) in ("span", "a") else ""
        self.look = look | self.styles.get("text", style).properties if style else look
        if name_of(node) == "a":
            self.look = self.look | {"href": attribute(node, "href")}
        self._add(SPACES.sub(" ", node.text or ""))
        for child in node:
            yield child
            self._add(SPACES.sub(" ", child.tail or ""))
        self.look = outer

    def _paragraph(self, node: Node) -> Iterator[Node]:
        fields = node.iterfind("{*}hidden-paragraph"), node.iterfind("{*}span/{*}hidden-paragraph")
        if any(attribute(field, "is-hidden") == "true" for found in fields for field in found):
            return
        properties, names = self.styles.get("paragraph", attribute(node, "style-name"))
        yield from self._span(node, properties)
        if self.deleting or (properties.get("display") == "none" and not self.story.has_text):
            return
        is_heading = name_of(node) == "h"
        level = attribute(node, "outline-level", properties.get("default-outline-level", ""))
        outline = min(max(integer(level, 1), 1), LEVELS) if is_heading else None
        role, marker, depth = role_of(names, outline), "", 0
        if is_heading and role.kind == "outline" and not attribute(node, "style-name"):
            role = Role("heading", role.level)
        if self.list:
            depth = self.list.depth
            if self.list.is_due:
                levels = self.styles.lists.get(
                    self.list.style or properties.get("list-style-name", ""), {}
                )
                marker, self.list.is_due = self.list.counter.marker(levels, depth), False
        elif (
            outline in self.styles.outline
            and attribute(node, "is-list-header") != "true"
            and properties.get("list-style-name") != ""
        ):
            if attribute(node, "restart-numbering") == "true":
                self.headings.next_numbers[outline] = integer(attribute(node, "start-value"), 1)
            marker = self.headings.marker(self.styles.outline, outline)
        self.story.end_paragraph(role, marker, depth)

    def _list(self, node: Node) -> Iterator[Node]:
        outer, style = self.list, attribute(node, "style-name")
        if outer:
            outer.is_due = False
            self.list = _List(style or outer.style, outer.counter, min(outer.depth + 1, LEVELS))
        else:
            key = "id", attribute(node, "continue-list") or attribute(node, "list-id")
            if not key[1] and attribute(node, "continue-numbering") == "true":
                key = "style", style
            counter = self.counters.get(key) or ListCounter()
            self.counters["style", style] = counter
            if own := attribute(node, "id") or attribute(node, "list-id"):
                self.counters["id", own] = counter
            depth = min(max(integer(attribute(node, "level")), 1), LEVELS)
            self.list = _List(style, counter, depth)
        if name_of(node) == "numbered-paragraph":
            self._start_item(self.list, node)
        yield from node
        self.list = outer

    def _start_item(self, within: _List, node: Node) -> None:
        within.is_due = True
        if start := attribute(node, "start-value"):
            within.counter.next_numbers[within.depth] = integer(start, 1)

    def _apart(self, node: Node, is_note: bool) -> Iterator[Node]:
        """Read a note or a drawing, whose paragraphs are no part of the one that it is in."""
        outer = self.story, self.look, self.list
        story = Story()
        self.story, self.look, self.list = story, None, None
        yield from node
        self.story, self.look, self.list = outer
        if is_note:
            self.note_count += 1
            self.story.mark_note(self.note_count)
            self.notes += story.as_notes(self.note_count)
        else:
            self.story.add_aside(story.finish())

    def _formula(self, embedded: Node | None) -> str | None:
        """Return the text of an embedded object, if it is a formula."""
        if embedded is None or not self._is_shown():
            return None
        if (root := find(embedded, "math")) is None:
            part = posixpath.normpath(posixpath.join(attribute(embedded, "href"), "content.xml"))
            root = self.archive.xml_or_warn(part, "an embedded object")
        return mathml_text(root) if root is not None and name_of(root) == "math" else None

    def _table(self, node: Node) -> Iterator[Node]:
        self.story.end_paragraph()
        self.story.open_table()
        yield from node
        self.story.close_table()

    def _row(self, node: Node) -> Iterator[Node]:
        yield from node
        table = self.story.tables[-1]
        row = table.row
        self.story.end_row(name_of(node.getparent()) == "table-header-rows")
        if blocks := [block for cell in row for block in cell.blocks]:
            table.rows += [row] * self._repeats(node, "rows", blocks, len(row))

    def _cell(self, node: Node, is_covered: bool = False) -> Iterator[Node]:
        yield from () if is_covered else node
        self.story.end_paragraph()
        self.story.end_cell()
        row = self.story.tables[-1].row
        if row[-1].blocks:
            row += row[-1:] * self._repeats(node, "columns", row[-1].blocks, 1)
        else:
            row.pop()
            self.story.end_cell(integer(attribute(node, "number-columns-repeated")))

    def _repeats(self, node: Node, axis: str, blocks: list[Element], cells: int) -> int:
        """Return how many further copies of a row or a cell to give."""
        if (copies := integer(attribute(node, f"number-{axis}-repeated")) - 1) <= 0:
            return 0
        self.repeated += copies * (cells + sum(len(block.text) for block in blocks))
        return copies if self.repeated <= MOST_REPEATED else 0


def _is_unseen(name: str, node: Node) -> bool:
    if name in UNSEEN or name.endswith("-source"):  # the latter has the templates of an index
        return node.tag != TITLE_FIELD
    if name == "note-ref":  # a further mark of a note, unless it gives the note's page
        return attribute(node, "reference-format") == "text"
    return name not in ("p", "span") and (
        attribute(node, "display") == "none"
        or attribute(node, "is-hidden") == "true"
        or attribute(node, "visibility") in ("collapse", "filter")
    )

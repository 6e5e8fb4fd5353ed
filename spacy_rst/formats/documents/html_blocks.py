"""From a tree of visible HTML to its headings, paragraphs, items, quotations, code and tables."""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element as Tag
from turbohtml import Node, Text

from .elements import Element
from .html_styles import HEADINGS, Look, Looks
from .letter_styles import HEADER, Style, letters_in, padded, style_of
from .word_symbols import numeral

KINDS = {
    **dict.fromkeys(["pre", "xmp"], "code"),
    **dict.fromkeys(["caption", "figcaption"], "caption"),
    "blockquote": "quote",
    "math": "formula",
}
BOLD, ITALIC, CODE = {"b", "strong"}, {"i", "em", "cite"}, {"code", "kbd", "samp", "tt"}
LISTS = {"ul", "ol", "menu", "dir"}
GAPS = {"": "", "space": " ", "line": "\r"}  # "\r" starts a line, but never makes a blank one
LINE_START = re.compile(r"\n?\r+\n?")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
SPACE = re.compile(r"\s+")
NUMBER = re.compile(r"-?[0-9]{1,9}")
WORD_ITEM = re.compile(r"mso-list:\s*l\d+\s+level(\d)")  # Word and Outlook write no <li>
NUMERALS = {"alpha": "Letter", "latin": "Letter", "roman": "Roman"}  # as Word calls them
MAX_CELL, MAX_CELL_UNDER_HEADER = 200, 2000  # characters. A longer cell is a column of the page.
MAX_COLUMNS = 50  # a merged cell covers none beyond these, so a small file gives a small text


def blocks_of(root: Tag, looks: Looks) -> list[Element]:
    """Return the blocks of an element, in order."""
    writer = _Writer(looks)
    stack: list[tuple[Node, bool]] = [(root, False)]
    while stack:
        node, is_end = stack.pop()
        if isinstance(node, Text):
            writer.write(node)
        elif isinstance(node, Tag) and is_end:
            writer.leave(node)
        elif isinstance(node, Tag):
            writer.enter(node)
            stack.append((node, True))
            if node.tag == "table" and (rows := _data_rows(node)):
                writer.write_table(node, rows)
            else:
                stack += ((child, False) for child in reversed(node.children))
    writer.flush()
    return writer.blocks


class _Writer:
    """Gathers text, and makes a block of it wherever a block element starts or ends."""

    def __init__(self, looks: Looks) -> None:
        self.blocks: list[Element] = []
        self._looks = looks
        self._pieces: list[str] = []
        self._styles: list[Style] = []  # of the letters in `_pieces`
        self._within: list[Style] = [()]  # the style in each open element
        self._open: list[tuple[Tag | None, str, int]] = [(None, "paragraph", 0)]  # kind and level
        self._markers: dict[Tag, str] = {}
        # These two apply to the next block only, which is the first of its item or heading.
        self._marker: str | None = None
        self._heading = 0

    def write(self, text: Text) -> None:
        keeps_lines = self._open[-1][1] == "code" or self._look(text.parent).keeps_lines
        self._pieces.append(text.data if keeps_lines else SPACE.sub(" ", text.data))
        self._styles += self._within[-1:] * letters_in(text.data)

    def enter(self, tag: Tag) -> None:
        self._within.append(tuple(dict(self._within[-1] + _style(tag)).items()))
        _, kind, level = self._open[-1]
        gap = self._look(tag).gap
        if tag.tag == "br":
            self._pieces.append("\n")
        elif gap != "block" or kind == "code":
            self._pieces.append(GAPS.get(gap, "\r"))
        else:
            self.flush()
            kind = kind if kind == "quote" else KINDS.get(tag.tag, kind)
            word_item = WORD_ITEM.search(tag.attr("style") or "") if tag.tag == "p" else None
            level += int(word_item[1]) if word_item else tag.tag == "li"
            self._open.append((tag, kind, level))
            self._heading = _heading_level(tag) or self._heading
            if tag.tag in LISTS:
                self._markers.update(_markers(tag, self._looks))
            elif tag.tag == "li" or word_item:
                self._marker = self._markers.get(tag, "")

    def leave(self, tag: Tag) -> None:
        self._within.pop()
        if self._open[-1][0] != tag:
            self._pieces.append(GAPS.get(self._look(tag).gap, "\r"))
            return
        self.flush()
        _, _, level = self._open.pop()
        if level > self._open[-1][2]:
            self._marker = None
        if _heading_level(tag):
            self._heading = 0

    def write_table(self, table: Tag, rows: list[list[Tag]]) -> None:
        level = self._open[-1][2]
        for caption in table.iter_elements("caption"):
            text, styles = self._one_line(caption)
            self.blocks.append(Element("caption", text, level, styles=styles))
        cells = [
            [("", []) if cell is None else self._one_line(cell) for cell in row]
            for row in _in_columns(rows)
        ]
        lines = ("\t".join(text for text, _ in row) for row in cells)
        styles = [style for row in cells for _, own in row for style in own]
        self.blocks.append(
            Element("table", "\n".join(filter(str.strip, lines)), level, styles=styles)
        )

    def flush(self) -> None:
        """End the current block. Outside code, a blank line parts two blocks."""
        text = "".join(self._pieces)
        styles, self._pieces, self._styles = iter(self._styles), [], []
        _, kind, level = self._open[-1]
        parts = [LINE_START.sub("\n", text)] if kind == "code" else BLANK_LINE.split(text)
        for part in (part.replace("\r", "\n") for part in parts if part.strip()):
            marked = f"{self._marker} {part.lstrip()}" if self._marker else part
            if kind in ("code", "formula"):
                self.blocks.append(Element(kind, part, level))
            elif kind == "quote":
                self.blocks.append(Element(kind, marked, level))
            elif self._heading:
                title = part if self._marker == "•" else marked
                self.blocks.append(Element("heading", " ".join(title.split()), self._heading))
            else:
                self.blocks.append(Element(kind if self._marker is None else "item", marked, level))
            own = list(islice(styles, letters_in(part)))
            self.blocks[-1] = self.blocks[-1]._replace(styles=() if kind == "code" else own)
            self._marker, self._heading = None, 0

    def _look(self, node: Node | None) -> Look:
        return self._looks.get(node, Look())

    def _one_line(self, cell: Tag) -> tuple[str, list[Style]]:
        """Return a cell's text and styles. No table of data holds another, so this ends there."""
        blocks = blocks_of(cell, self._looks)
        styles = [style for block in blocks for style in padded(block.text, block.styles)]
        return " ".join(" ".join(block.text for block in blocks).split()), styles


def _style(tag: Tag) -> Style:
    """Return what an element adds to the style of the letters in it."""
    if tag.tag == "th":
        return HEADER
    if tag.tag in CODE:
        return (("code", ""),)
    address = tag.attr("href") or "" if tag.tag == "a" else ""
    return style_of(is_bold=tag.tag in BOLD, is_italic=tag.tag in ITALIC, address=address)


def _heading_level(tag: Tag) -> int:
    if tag.attr("role") == "heading":
        return max(1, _number(tag, "aria-level", 2))
    if re.fullmatch("h[1-6]", tag.tag):
        return int(tag.tag[1])
    return int(tag.attr("class") == "MsoTitle")


def _number(tag: Tag, attribute: str, default: int) -> int:
    found = NUMBER.match((tag.attr(attribute) or "").strip())
    return int(found[0]) if found else default


def _markers(parent: Tag, looks: Looks) -> Iterator[tuple[Tag, str]]:
    """Yield each item of a list with its bullet or number, which may be empty."""
    items = [tag for tag in parent.iter_elements("li") if tag.closest(",".join(LISTS)) == parent]
    step = 1 if parent.attr("reversed") is None else -1
    number = _number(parent, "start", 1 if step == 1 else len(items))
    for item in items:
        number = _number(item, "value", number)
        yield item, _marker(number, looks[item].numbering)
        number += step


def _marker(number: int, style: str) -> str:
    """Return what a `list-style-type` makes of an item's number."""
    if not style.startswith(("decimal", "lower", "upper")):
        return "" if style == "none" else "•"
    case, _, system = style.partition("-")
    return f"{numeral(number, case + NUMERALS.get(system, ''))}."


def _in_columns(rows: list[list[Tag]]) -> Iterator[list[Tag | None]]:
    """Yield the rows with None where a merged cell covers a place, so that columns stay in line."""
    # By group of rows, such as <tbody>, and by column: the first row that is not covered.
    covered: dict[tuple[Node | None, int], int] = {}
    for number, row in enumerate(rows):
        places: list[Tag | None] = []
        for cell in row:
            group = cell.closest("thead, tbody, tfoot")
            while covered.get((group, len(places)), 0) > number:
                places.append(None)
            end = min(len(places) + _number(cell, "colspan", 1), MAX_COLUMNS)
            for column in range(len(places), end):
                covered[group, column] = number + max(1, _number(cell, "rowspan", 1))
            places.append(cell)
        yield places


def _data_rows(table: Tag) -> list[list[Tag]]:
    """Return the cells of a table by row, or nothing if the table only serves the layout."""
    if table.attr("role") in ("presentation", "none") or table.select_one("table"):
        return []
    rows = [list(row.iter_elements(["td", "th"])) for row in table.iter_elements("tr")]
    texts = [[text for cell in row if (text := " ".join(cell.text.split()))] for row in rows]
    texts = [row for row in texts if row]
    longest = max((len(text) for row in texts for text in row), default=0)
    if table.select_one("th, thead, caption"):
        return rows if longest <= MAX_CELL_UNDER_HEADER else []
    is_grid = sum(len(row) > 1 for row in texts) >= len(texts) / 2
    is_sentence = len(texts) == 1 and any(re.search(r"\s.*[.!?]$", text) for text in texts[0])
    has_blocks = table.select_one(f"{HEADINGS}, pre, blockquote, li, p + p")
    return rows if is_grid and longest <= MAX_CELL and not (is_sentence or has_blocks) else []

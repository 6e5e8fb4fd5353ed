"""What word processors and slides have in common: runs, styled paragraphs and tables.

A reader tells a `Story` what it meets, in order, and the story makes the elements.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from .elements import Element, subscript, superscript
from .letter_styles import HEADER, Style, letters_in, padded

HEADING_STYLE = re.compile(
    r"(?:heading|überschrift|titre|t[ií]tulo|titolo|kop|rubrik|nagłówek|"
    r"заголовок|标题|見出し) ?([1-9])"
)
OTHER_STYLES = {
    "caption": re.compile(r"(image|table|figure)? ?caption"),
    "quote": re.compile(r"(intense |block ?)?quot(e|ations?)|block ?text"),
    "code": re.compile(r"(source ?)?code( ?block)?|(html )?preformatted( text)?"),
    "contents": re.compile(r"(toc|contents|index) ?\d+|table of figures"),
}
JOINED = {
    "code": "code",
    "contents": "table",
}  # a run of such paragraphs is one block, of this kind

BLANK_LINE = re.compile(r"\n\s*\n")  # two line breaks look like the end of a paragraph
SENTENCE_END = re.compile(r"(?<!\.\w)[.:。][\"'”’)\]]*\Z")
CLAUSE_END = re.compile(r"[;,；]( and| or)?\Z")
SENTENCE_STOP = re.compile(r"[.!?](\s|\Z)|[。！？]")
TYPED_MARKER = re.compile(r"\s*([•◦▪■●○‣➢➤]\s|(\(?([\d.]{1,9}|[a-z]|[ivx]{2,4})[.)]|[-–·])\t)\s*\S")
# The lengths, in characters, from which a text is taken for prose.
LONG_CLAUSE, LONG_SENTENCE, LONG_HEADING, LONG_CELL = 20, 100, 300, 120
LONGEST_SCRIPT = 30  # a longer raised or lowered text is only small print
LEAST_SHIFT = 4  # the half points by which text must be moved to count as raised or lowered
WIDEST_CELL = 63  # columns, as in Word
SCRIPTS = {"raised": superscript, "lowered": subscript}


class Role(NamedTuple):
    """What a paragraph's style makes it.

    kind: a kind of Element; or "outline", for a paragraph that has a level in the outline but no
        heading's style; or "contents", for a line in a table of contents.
    level: the level of a heading, or in the outline.
    """

    kind: str = "paragraph"
    level: int = 0


PLAIN = Role()


class _Run(NamedTuple):
    setting: str
    text: str
    styles: list[Style]  # one for each letter


class Cell(NamedTuple):
    """The blocks in a table's cell, and the number of columns that it spans."""

    blocks: list[Element]
    span: int = 1


@dataclass
class Table:
    """A table that is being read: its finished rows, and its open row and cell."""

    rows: list[list[Cell]] = field(default_factory=list)
    row: list[Cell] = field(default_factory=list)
    cell: list[Element] = field(default_factory=list)
    has_header: bool = False


class Story:
    """One flow of text, such as a document's body, a text box or a footnote."""

    def __init__(self) -> None:
        self.tables: list[Table] = []  # those that are open, from the outermost
        self.has_text = False  # whether the open paragraph has any
        self._blocks: list[Element] = []
        self._runs: list[_Run] = []
        self._asides: list[Element] = []

    def add(self, text: str, setting: str = "", style: Style = ()) -> None:
        """Add text to the open paragraph.

        setting: "raised", "lowered", "math", or "display" for a formula on a line of its own.
        """
        if text:
            self._runs.append(_Run(setting, text, [style] * letters_in(text)))
            self.has_text = self.has_text or not text.isspace()

    def mark_note(self, number: int) -> None:
        """Record that the mark of a note follows the last letter of the open paragraph."""
        if run := next((run for run in reversed(self._runs) if run.styles), None):
            run.styles[-1] += (("note_mark", str(number)),)

    def drop_mark(self) -> None:
        """Take back the raised text that was added last, since it is the mark of a note."""
        while self._runs and self._runs[-1][0] == "raised":
            self._runs.pop()

    def add_aside(self, blocks: list[Element]) -> None:
        """Add the blocks of a text box, which follow the paragraph that it is anchored in."""
        self._asides += blocks

    def end_paragraph(self, role: Role = PLAIN, marker: str = "", depth: int = 0) -> None:
        """End the open paragraph.

        marker: its bullet or number.
        depth: its depth in lists.
        """
        blocks = self.tables[-1].cell if self.tables else self._blocks
        is_math = all(setting == "math" or text.isspace() for setting, text, _ in self._runs)
        for is_display, runs in groupby(self._runs, lambda run: run[0] == "display"):
            settled = list(_set(list(runs)))
            text = "".join(run.text for run in settled)
            styles = (style for run in settled for style in run.styles)
            if is_display or (is_math and self.has_text and role == PLAIN and not marker):
                blocks.append(Element("formula", text, depth))
            elif role == PLAIN and not marker:
                parts = filter(str.strip, BLANK_LINE.split(text))
                blocks += (_styled(_block(part, role, "", depth), part, styles) for part in parts)
            elif text.strip() or role.kind == "code":
                blocks.append(_styled(_block(text, role, marker, depth), text, styles))
                marker = ""
        blocks += self._asides
        self._runs, self._asides, self.has_text = [], [], False

    def open_table(self) -> None:
        """Start a table, in the open cell if there is one."""
        self.tables.append(Table())

    def end_cell(self, span: int = 1) -> None:
        """End the open cell, which has all the paragraphs that ended since the cell before it."""
        table = self.tables[-1]
        table.row.append(Cell(table.cell, min(max(span, 1), WIDEST_CELL)))
        table.cell = []

    def end_row(self, is_header: bool = False) -> None:
        """End the open row. It is dropped if it has no text."""
        table = self.tables[-1]
        if table.cell:
            self.end_cell()
        if any(cell.blocks for cell in table.row):
            table.rows.append(table.row)
            table.has_header |= is_header
        table.row = []

    def close_table(self) -> None:
        """End the innermost table. One that only serves layout gives the blocks in its cells."""
        self.end_row()
        table = self.tables.pop()
        blocks = self.tables[-1].cell if self.tables else self._blocks
        if _serves_layout(table):
            blocks += (block for row in table.rows for cell in row for block in cell.blocks)
        else:
            rows = ("\t".join(map(_cell_text, row)) for row in table.rows)
            styles = [
                style + HEADER * (table.has_header and not index)
                for index, row in enumerate(table.rows)
                for block in (block for cell in row for block in cell.blocks)
                for style in padded(block.text, block.styles)
            ]
            blocks.append(Element("table", "\n".join(rows), styles=styles))

    def finish(self) -> list[Element]:
        """End whatever is open, and return the story's elements."""
        self.end_paragraph()
        while self.tables:
            self.close_table()
        elements: list[Element] = []
        for kind, blocks in groupby(self._blocks, lambda block: block.kind):
            if kind in JOINED:
                elements.append(Element(JOINED[kind], "\n".join(block.text for block in blocks)))
            else:
                elements += blocks
        return elements

    def as_notes(self, number: int | None = None) -> list[Element]:
        """End whatever is open, and return the story's elements as notes.

        number: the one that `mark_note` was given for this note.
        """
        notes = [Element("note", one.text, styles=one.styles) for one in self.finish()]
        if number and notes and (styles := padded(notes[0].text, notes[0].styles)):
            styles[0] += (("note", str(number)),)
            notes[0] = notes[0]._replace(styles=styles)
        return notes


@lru_cache(maxsize=256)
def role_of(styles: tuple[str, ...], outline: int | None) -> Role:
    """Return a paragraph's role.

    styles: the name of its style, followed by those of the styles that this is based on.
    outline: its level in the outline, from 1. It is 0 for body text, and None if nothing sets it.
    """
    for position, name in enumerate(map(str.lower, styles)):
        if name == "title" and not position:
            return Role("heading", 1)
        if (heading := HEADING_STYLE.fullmatch(name)) and not (position and outline == 0):
            return Role("heading", outline or int(heading[1]))
        if kind := next(
            (kind for kind, names in OTHER_STYLES.items() if names.fullmatch(name)), ""
        ):
            return Role(kind)
    return Role("outline", outline) if outline else PLAIN


def setting_of(shift: int) -> str:
    """Return the setting of text that is moved up by so many half points."""
    return "" if abs(shift) < LEAST_SHIFT else "raised" if shift > 0 else "lowered"


def _set(runs: list[_Run]) -> Iterator[_Run]:
    """Yield the runs as they are set. An exponent is often split over several, which are joined."""
    for setting, grouped in groupby(runs, lambda run: run.setting):
        group = list(grouped)
        text = "".join(run.text for run in group)
        styles = [style for run in group for style in run.styles]
        if setting in SCRIPTS and len(text) <= LONGEST_SCRIPT:
            text = SCRIPTS[setting](text)
        yield _Run(setting, text, padded(text, styles))


def _styled(block: Element, text: str, styles: Iterator[Style]) -> Element:
    """Give a block the next of the styles, one for each letter of the text that it was made of."""
    return block._replace(styles=list(islice(styles, letters_in(text))))


def _block(text: str, role: Role, marker: str, depth: int) -> Element:
    kind, marked = role.kind, f"{marker} {text.lstrip()}" if marker else text
    is_item = bool(marker or TYPED_MARKER.match(text))
    if kind in ("heading", "outline"):
        if not _is_prose(text.strip(), is_item or kind == "outline"):
            return Element("heading", " ".join(marked.split()), role.level)
        kind, depth = "paragraph", depth or role.level * is_item
    if is_item and kind in ("paragraph", "quote"):
        return Element("item", marked, depth or 1)
    return Element(kind, marked, 0 if marker else depth)


def _is_prose(text: str, may_be_clause: bool) -> bool:
    """Tell a heading from a clause of a contract, which has a heading's style for its number."""
    if len(text) >= LONG_HEADING or (may_be_clause and CLAUSE_END.search(text)):
        return True
    least = LONG_CLAUSE if may_be_clause else LONG_SENTENCE
    return len(text) >= least and bool(SENTENCE_END.search(text))


def _serves_layout(table: Table) -> bool:
    """Tell whether a table only arranges prose on the page. One with a header row holds data."""
    rows = [[cell for cell in row if cell.blocks] for row in table.rows]
    if all(len(row) == 1 for row in rows):
        return not table.has_header or len(rows) == 1
    if table.has_header and len(rows) > 1:
        return False
    kinds = {block.kind for row in rows[len(rows) > 1 :] for cell in row for block in cell.blocks}
    texts = [_cell_text(cell).strip() for row in rows for cell in row]
    structure = {"heading", "table"} if len(rows) > 1 else {"heading", "table", "formula"}
    least = LONG_CELL if len(rows) > 1 else LONG_CLAUSE
    prose = sum(len(text) for text in texts if len(text) >= least and SENTENCE_STOP.search(text))
    return bool(kinds & structure) or 2 * prose > sum(map(len, texts))


def _cell_text(cell: Cell) -> str:
    return " ".join(" ".join(block.text for block in cell.blocks).split()) + "\t" * (cell.span - 1)

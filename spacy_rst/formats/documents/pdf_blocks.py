"""The blocks in the flows of a PDF: paragraphs, items, captions, tables, code and formulas."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from ...text.lines import FIRST_WORD, SENTENCE_END
from .pdf_lines import (
    LEAST_COLUMN,
    RAISED,
    RELATION,
    RIGHT_TO_LEFT,
    UP,
    Cell,
    Line,
    Page,
    usual_size,
)
from .pdf_order import Flow, flows_of

BULLET = re.compile(r"[•◦▪▫‣⁃●○■□◆❖➢►✓]")
MARKER = re.compile(
    rf"{BULLET.pattern}|([-–*∗·]|\(?(\d{{1,3}}|[a-z]|[ivx]{{1,5}})[.)]|\(?[A-Z]\)|\[\d{{1,3}}\]) "
)
SECTION_NUMBER = re.compile(r"\d{1,2}(\.\d{1,2})*(?=\.? \S)")
LABEL = re.compile(rf"{BULLET.pattern}|{RAISED.pattern}|\d\d?(\.\d\d?)+\.?")
CAPTION = re.compile(
    r"(?i:fig(ure|ura|\.)|tab(le|la|elle|leau|\.)|abb(ildung|\.)|listing|chart|exhibit) ?"
    r"[A-Z]?[\dIVX]+([.-]\d+)*(:|\.(?!\d)| [-–—|] |$)"
)
LEADERS = re.compile(r"(\. ?){4}\s*\w+$")  # in a table of contents
LONG_WORD = re.compile(r"[^\W\d_]{4,}")
INDENT = 0.6  # ems
NEARBY = 4  # lines
LONGEST_ROW = 2000  # characters


@dataclass
class Block:
    """Lines of one column that belong together.

    is_full: whether its last line reaches the right margin.
    indent: how far its first line stands from the left of the lines near it, in ems.
    continues: whether it is the rest of the note before it.
    """

    kind: str
    page: int
    lines: list[Line]
    is_full: bool = False
    indent: float = 0
    level: int = 0
    continues: bool = False

    @property
    def size(self) -> float:
        """The type size of its first line."""
        return self.lines[0].size

    @property
    def text(self) -> str:
        """Its lines with spaces between them."""
        return " ".join(line.text for line in self.lines)


def blocks_of(pages: list[Page]) -> list[Block]:
    """Return the blocks of all pages in reading order. Notes and headings are still paragraphs."""
    flows = {page.number: flows_of(page.lines) for page in pages}
    lines = [line for page in pages for line in page.lines]
    size, leadings = usual_size(lines), _leadings([f for page in flows.values() for f in page])
    is_typed = sum(len(line.text) * (1 if line.is_fixed else -3) for line in lines) > 0  # no code
    blocks = []
    for page in pages:
        marks = {mark for line in page.lines for mark in RAISED.findall(line.text)}
        for flow in flows[page.number]:
            flow = [line._replace(is_fixed=False) for line in flow] if is_typed else flow
            blocks += _split(_with_whole_rows(flow), page.number, size, leadings, marks)
        if page.sideways:
            line = Line((Cell(page.sideways, 0, 0),), page.sideways, 0, 0, 0, size, False, False)
            blocks.append(Block("caption", page.number, [line]))
    return blocks


def ends_sentence(line: Line) -> bool:
    """Tell whether a line ends in a full stop, a colon or the like, before any note's mark."""
    ending = RAISED.sub("", line.text[-40:])
    return bool(SENTENCE_END.search(ending)) and not ending[-1].isdigit()


def runs_on(line: Line, following: Line) -> bool:
    """Tell whether a sentence plainly goes on, as a next line that starts in lower case shows."""
    first = following.text[0]
    is_lower = first.isalpha() and not first.isupper() and not MARKER.match(following.text)
    return is_lower and not ends_sentence(line)


def is_same_size(one: float, other: float) -> bool:
    """Tell whether two type sizes look the same."""
    return abs(one - other) <= 0.06 * max(one, other)


def _leadings(flows: list[Flow]) -> dict[int, float]:
    """Return the usual distance between the lines of a paragraph, for each rounded type size."""
    steps: defaultdict[int, Counter[float]] = defaultdict(Counter)
    for flow in flows:
        for a, b in pairwise(flow):
            if runs_on(a, b) and is_same_size(a.size, b.size):
                steps[round(a.size)][round(b.y - a.y, 1)] += 1
    return {size: median(counts.elements()) for size, counts in steps.items()}


def _split(
    flow: Flow, page: int, size: float, leadings: dict[int, float], marks: set[str]
) -> list[Block]:
    """Return the blocks of a flow. `size` is the body's, and `marks` are raised on the page."""
    is_wrapped = [runs_on(a, b) or a.text.endswith("-") for a, b in pairwise(flow)] + [False]
    joins_row = [False, *(_are_rows(a, b) for a, b in pairwise(flow)), False]
    blocks: list[Block] = []
    room = 0.0
    for index, line in enumerate(flow):
        near = range(max(index - NEARBY, 0), min(index + NEARBY + 1, len(flow)))
        peers = [i for i in near if is_same_size(flow[i].size, line.size)]
        is_row = joins_row[index] or joins_row[index + 1]
        if not blocks or is_row or blocks[-1].kind == "table":
            is_new = not joins_row[index]
        elif line.size < size and line.text.split(" ")[0].rstrip(".") in marks:
            is_new = True  # a note whose number is not raised
        else:
            leading = leadings.get(round(line.size), 1.35 * line.size)
            is_new = _begins_block(blocks[-1], line, room, leading, size)
        if is_new:
            indent = (line.left - min(flow[i].left for i in peers)) / line.size
            kind = "table" if is_row else "item" if MARKER.match(line.text) else "paragraph"
            blocks.append(Block(kind, page, [], indent=indent))
        blocks[-1].lines.append(line)
        room = _room(line, [flow[i] for i in peers], [flow[i] for i in peers if is_wrapped[i]])
        blocks[-1].is_full = room < 0.15 * (line.right - line.left)
    for block in blocks:
        block.kind = _kind(block)
    return blocks


def _with_whole_rows(flow: Flow) -> Flow:
    """Add the further lines of a table's cells to their rows, each after a line feed."""
    lines: Flow = []
    for line in flow:
        if len(lines) > 1 and _are_rows(*lines[-2:]) and (row := _longer_row(lines[-1], line)):
            lines[-1] = row
        else:
            lines.append(line)
    return lines


def _longer_row(row: Line, line: Line) -> Line | None:
    """Return a row with a line added, if that is the rest of some cells other than the first."""
    if line.y - row.y > 1.5 * line.size or len(row.text) > LONGEST_ROW:
        return None
    cells = list(row.cells)
    for rest in line.cells:
        index = next((i for i, c in enumerate(cells) if abs(c.left - rest.left) < line.size / 4), 0)
        is_wrapped = len(line.cells) == 1 and len(cells[index].text.split()) > 5
        if not (index and (is_wrapped or rest.text[0].islower())):
            return None
        cells[index] = cells[index]._replace(text=f"{cells[index].text}\n{rest.text}")
    return row._replace(cells=tuple(cells), text=f"{row.text}\n{line.text}", y=line.y)


def _are_rows(above: Line, line: Line) -> bool:
    """Tell whether two lines have gaps in the same places, as the rows of a table do."""
    fewer, more = sorted((above.cells, line.cells), key=len)
    if len(fewer) < 2 or above.text.endswith("-") or (above.is_fixed and line.is_fixed):
        return False
    if any(len(row) == 2 and _is_label(row[0].text) for row in (fewer, more)):
        return False
    gaps = [(a.right, b.left) for a, b in pairwise(more[:50])]
    return all(
        any(min(b.left, right) - max(a.right, left) > line.size / 2 for left, right in gaps)
        for a, b in pairwise(fewer[:50])
    )


def _is_label(text: str) -> bool:
    """Tell whether a cell is the bullet or number of an item, a section or a note."""
    return bool(MARKER.fullmatch(text + " ") or LABEL.fullmatch(text))


def _room(line: Line, peers: list[Line], wrapped: list[Line]) -> float:
    """Return the room at a line's end. It is endless among short lines that are not wrapped."""
    if RIGHT_TO_LEFT.search(line.text):
        return line.left - min(peer.left for peer in peers)
    if wrapped:
        return median(peer.right for peer in wrapped) - line.right
    right = max(peer.right for peer in peers)
    is_narrow = right - min(peer.left for peer in peers) < 2 * LEAST_COLUMN * line.size
    return float("inf") if is_narrow else right - line.right


def _begins_block(block: Block, line: Line, room: float, leading: float, size: float) -> bool:
    """Tell whether a line begins a new block, after one whose last line leaves this much room."""
    above, em = block.lines[-1], line.size
    step, shift, width = line.y - above.y, (line.left - above.left) / em, above.right - above.left
    is_ended, goes_on = ends_sentence(above), runs_on(above, line)
    if not is_same_size(above.size, em) and not (goes_on and 0.8 < above.size / em < 1.25):
        return True
    if above.is_fixed and line.is_fixed and block.lines[0].is_fixed:
        return False
    if step > (1.5 * leading if goes_on and block.is_full else leading + 0.25 * em):
        return True
    if BULLET.match(line.text) or LEADERS.search(above.text[-40:]):
        return True
    if line.text[0] == UP and em <= size and (is_ended or block.lines[0].text[0] == UP):
        return True
    if MARKER.match(line.text):
        is_next_item = block.kind == "item" and line.left < block.lines[0].left + INDENT * em
        if is_next_item or above.text[-1] in ":;" or not block.is_full:
            return True
        if is_ended and abs(shift) > INDENT:
            return True
    if above.is_fixed != line.is_fixed and not block.is_full:
        return True
    if goes_on or above.text.endswith("-"):
        return False
    if above.is_bold != line.is_bold and (is_ended or block.lines[0].is_bold):
        return True
    is_display = em > 1.1 * size or (above.is_bold and line.is_bold)
    if is_display and len(block.lines) < 3 and not (is_ended and block.is_full):  # a long heading
        is_over = (is_ended and above.text[-1] != ":") or width < LEAST_COLUMN * em
        return is_over or bool(SECTION_NUMBER.match(line.text))
    is_centred = abs(above.left + above.right - line.left - line.right) < em and shift > 2
    if is_ended and not is_centred and not RIGHT_TO_LEFT.search(line.text):
        hangs = len(block.lines) == 1 and (block.kind == "item" or line.text[0].islower())
        if (shift > INDENT and not hangs) or (shift < -INDENT and len(block.lines) > 1):
            return True
    word = FIRST_WORD.match(line.text)
    needed = (line.right - line.left) * (1 + (word.end() if word else 0)) / len(line.text)
    return room > needed + (0.06 if is_ended else 0.25) * width


def _kind(block: Block) -> str:
    text = block.text
    if block.kind != "table" and all(line.is_fixed for line in block.lines):
        return "code"
    if block.kind in ("paragraph", "item") and LEADERS.search(text[-40:]) and text[-1].isdigit():
        return "table"
    if block.kind != "paragraph":
        return block.kind
    if CAPTION.match(block.lines[0].text):
        return "caption"
    is_symbolic = 4 * sum(map(len, LONG_WORD.findall(text))) < len(text)
    return "formula" if RELATION.search(text) and is_symbolic else block.kind

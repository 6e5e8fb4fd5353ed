"""The elements that the blocks of a PDF make, with lines, columns and pages joined."""

import re
from collections.abc import Container
from itertools import pairwise

from ...text.hyphens import is_suspended, keeps_hyphen, words_in
from ...text.lines import BROKEN_WORD, HYPHENS, LONGEST_WORD, SOFT_HYPHEN, UNSPACED, WHOLE_WORD
from .elements import Element
from .pdf_blocks import INDENT, Block, ends_sentence, is_same_size, runs_on
from .pdf_lines import plain

BROKEN_ADDRESS = re.compile(r"https?:(\n//|//\S*[./]\n[^\s/]+/|//\n)")
MOST_ASIDES = 100  # blocks between the two parts of a paragraph
DEEPEST_INDENT = 80  # spaces, in code
PROSE = ("paragraph", "item")


def elements_of(blocks: list[Block]) -> list[Element]:
    """Return the elements. What interrupts a paragraph, such as a caption, comes after it."""
    words = words_in("\n".join(line.text for block in blocks for line in block.lines))
    elements = []
    margins: list[float] = []  # where the items start, for each level of the list that is open
    for parts in _gathered(blocks):
        first = parts[0]
        depth = 0 if first.kind == "note" else _list_level(first, margins)
        level = first.level or depth
        if first.kind in ("table", "code"):
            texts = [_verbatim(first, words)]
        else:
            texts = _joined([[plain(line.text) for line in part.lines] for part in parts], words)
        for part, text in zip(parts, texts, strict=True):
            elements.append(Element(first.kind, text, level, part.page, part is not first))
    return elements


def _gathered(blocks: list[Block]) -> list[list[Block]]:
    """Group the blocks that are parts of one paragraph, item or note."""
    groups: list[list[Block]] = []
    note: list[Block] = []
    body: list[list[Block]] = []
    for block in blocks:
        if block.kind == "note":
            if not block.continues:
                groups.append(note := [])
            note.append(block)
        elif group := _interrupted(body, block):
            group.append(block)
        else:
            body.append([block])
            groups.append(body[-1])
    return groups


def _interrupted(groups: list[list[Block]], block: Block) -> list[Block] | None:
    """Return the group that a block is the rest of. Only floats and small print may lie between."""
    if block.kind != "paragraph":
        return None
    for distance, group in enumerate(reversed(groups[-MOST_ASIDES:])):
        last = group[-1]
        if last.kind in PROSE and is_same_size(last.lines[-1].size, block.size):
            return group if _goes_on(group, block, distance == 0) else None
        is_small = last.kind != "heading" and last.size < block.size
        if not (is_small or last.kind in ("caption", "table")):
            return None
    return None


def _goes_on(group: list[Block], block: Block, is_next: bool) -> bool:
    last = group[-1]
    above, line = last.lines[-1], block.lines[0]
    is_elsewhere = block.page != last.page or (line.y < above.y and line.left > above.left)
    if runs_on(above, line):
        return is_elsewhere or (last.is_full and (len(last.lines) > 1 or not is_next))
    if not (is_elsewhere and last.is_full) or above.is_bold != line.is_bold:
        return False
    if not ends_sentence(above):
        return len(last.lines) > 1 or len(block.lines) > 1 or ends_sentence(line)
    # Where paragraphs are indented, a line that is not begins none.
    is_indented = group[0].kind == "paragraph" and group[0].indent > INDENT
    return is_indented and block.indent < INDENT and len(block.lines) > 1


def _list_level(block: Block, margins: list[float]) -> int:
    """Return a block's depth in lists, and bring the margins of the open lists up to date."""
    left, slack = block.lines[0].left, INDENT * block.size
    if block.kind != "item" or (margins and left > margins[-1] + 8 * block.size):
        margins.clear()  # the list has ended, or goes on in another column
    if block.kind != "item":
        return 0
    while margins and left < margins[-1] + slack:
        margins.pop()
    margins.append(left)
    return len(margins)


def _verbatim(block: Block, words: Container[str]) -> str:
    if block.kind == "table":
        rows = ([plain(cell.text).split("\n") for cell in row.cells] for row in block.lines)
        return "\n".join("\t".join(_joined([cell], words)[0] for cell in row) for row in rows)
    left = min(line.left for line in block.lines)
    space = max(min((line.right - line.left) / len(line.text) for line in block.lines), 1)
    indents = (min(round((line.left - left) / space), DEEPEST_INDENT) for line in block.lines)
    return "\n".join(
        " " * n + plain(line.text) for n, line in zip(indents, block.lines, strict=True)
    )


def _joined(parts: list[list[str]], words: Container[str]) -> list[str]:
    """Return the text of each part of a paragraph, with any space that joins it to the last."""
    lines = [line.strip() for part in parts for line in part]
    pieces = lines[:]
    for index, (line, following) in enumerate(pairwise(lines)):
        drops_hyphen, gap = _joint(line[-LONGEST_WORD:], following[:LONGEST_WORD], words)
        pieces[index] = pieces[index][:-1] if drops_hyphen else pieces[index]
        pieces[index + 1] = gap + following
    stream = iter(pieces)
    return ["".join(next(stream) for _ in part) for part in parts]


def _joint(line: str, following: str, words: Container[str]) -> tuple[bool, str]:
    """Tell whether a line's last character is a hyphen to drop, and what goes between the lines."""
    if len(line) < 2 or not following or line[-2].isspace():
        return False, " "
    if (before := BROKEN_WORD.search(line)) and (after := WHOLE_WORD.match(following)):
        stays = line[-1] != SOFT_HYPHEN and keeps_hyphen(before[1], after[0], words)
        return not stays, " " * (stays and is_suspended(before[1], after[0]))
    is_unspaced = UNSPACED.match(line[-1]) and UNSPACED.match(following)
    is_address = BROKEN_ADDRESS.search(f"{line}\n{following}")
    return False, "" if line[-1] in f"{HYPHENS}–—" or is_unspaced or is_address else " "

"""The headings of a PDF, by its outline and by their type."""

import re
import unicodedata

from .pdf_blocks import LEADERS, SECTION_NUMBER, Block, is_same_size
from .pdf_lines import usual_size

Outline = dict[tuple[int, str], int]  # the level of each bookmark, by its `outline_key`

NUMBERING = re.compile(r"\A\s*((Chapter|Section|Part|Appendix) )?([\d.]+|[A-Z][\d.]*|[IVX]+\.?):? ")
LONGEST = 200  # characters
LARGER = 1.12  # times the body's type size


def outline_key(page: int, title: str) -> tuple[int, str]:
    """Return what a bookmark and its heading have in common, though only one may be numbered."""
    words = NUMBERING.sub("", unicodedata.normalize("NFKC", title))
    return page, "".join(filter(str.isalnum, words)).casefold()


def mark_headings(blocks: list[Block], outline: Outline) -> None:
    """Give headings the kind "heading", and their levels.

    A heading is in the outline, or else is short, and is larger than the body or bold. The outline
    gives its level. Otherwise it is one below the next larger type, and deeper by its numbering.
    """
    body = [block for block in blocks if block.kind != "note"]
    prose = [line for block in body if block.kind in ("paragraph", "item") for line in block.lines]
    size = usual_size(prose)
    is_all_bold = all(line.is_bold for line in prose if line.size == size)
    styles: dict[tuple[int, bool, int], list[Block]] = {}
    for index, block in enumerate(body):
        text, first = block.text, block.lines[0]
        if block.kind not in ("paragraph", "item") or len(text) > LONGEST:
            continue
        number = SECTION_NUMBER.match(text)
        if (block.kind == "item" and not number) or LEADERS.search(text):
            continue
        is_bold = all(line.is_bold for line in block.lines)
        stands_out = block.size > LARGER * size or (
            is_bold and not is_all_bold and block.size > 0.95 * size
        )
        # Several blocks in a row in one plain type are authors, or the lines of a slide.
        beside = body[max(index - 1, 0) : index] + body[index + 1 : index + 2]
        is_one_of_many = not (is_bold or number) and any(
            other.page == block.page and is_same_size(other.size, block.size) for other in beside
        )
        is_prose = text[-1] in ".,;" or text.count(",") > 3 or len(block.lines) > 3
        is_title = any(map(str.isalpha, text)) and not is_prose
        level = outline.get(outline_key(block.page, text), 0)
        if level or (stands_out and is_title and not is_one_of_many):
            block.kind, block.level = "heading", level
            depth = number[0].count(".") if number else 0
            styles.setdefault((-round(first.size), not is_bold, depth), []).append(block)
    level = 0
    for style in sorted(styles):
        level = next((block.level for block in styles[style] if block.level), level + 1)
        for block in styles[style]:
            block.level = block.level or level

"""Finding what the raw HTML in Markdown keeps from a reader, or shows as struck out."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# A comment or the like, which may lack its end, or a tag.
TAG = re.compile(
    r"<!--(?:-?>|.*?(?:-->|\Z))|<\?.*?(?:\?>|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<![a-z][^>]*>?"
    r"|</?[a-z](?:[^<>\"']|\"[^\"<]*\"|'[^'<]*'|[\"'])*+>",
    re.S | re.I,
)
NAME = re.compile(r"<(/?)([\w-]+)")
ATTRIBUTE = re.compile(r"""\s([\w:-]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]++))?""")
NO_DISPLAY = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
UNSEEN = {"script", "style", "template"}
STRUCK = {"del", "s", "strike"}
VOID = {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}

Extent = tuple[int, int]


class Tag(NamedTuple):
    """A tag or a comment at these offsets, in a Markdown block that ends at `limit`.

    is_inline: whether it stands in prose, so that its element cannot run on into another block.
    """

    start: int
    end: int
    limit: int
    is_inline: bool


def unseen_and_struck(text: str, tags: Iterable[Tag]) -> tuple[list[Extent], list[Extent]]:
    """Return the extents of comments, scripts and hidden elements, and those of struck elements.

    tags: all of the text's, in order. The extents may overlap.
    """
    unseen, struck = [], []
    for name, opener, end in _elements(text, tags):
        if not name or name in UNSEEN or _is_hidden(text[opener.start : opener.end]):
            # A `<script>` that prose only mentions has no end, and hides nothing.
            is_empty = name in VOID or (name in UNSEEN and opener.is_inline)
            unseen.append((opener.start, end or (opener.end if is_empty else opener.limit)))
        elif name in STRUCK and end:
            struck.append((opener.start, end))
    return unseen, struck


def _elements(text: str, tags: Iterable[Tag]) -> Iterator[tuple[str, Tag, int | None]]:
    """Yield each element's name, first tag and end, which is None if it is never closed.

    A comment has no name. One that is open at the end of its block runs to the next "-->".
    """
    comment_ends = [match.end() for match in re.finditer("-->", text)]
    opened: dict[str, list[Tag]] = defaultdict(list)
    reached = 0
    for tag in tags:
        if tag.start < reached:
            continue
        if not (named := NAME.match(text, tag.start)):
            reached, later = tag.end, bisect_left(comment_ends, tag.end)
            is_open = text.startswith("<!--", tag.start) and not (opened["script"] or tag.is_inline)
            if is_open and later < len(comment_ends):
                reached = comment_ends[later]
            yield "", tag, reached
        elif not named[1]:
            opened[named[2].lower()].append(tag)
        elif stack := opened[name := named[2].lower()]:
            opener = stack.pop()
            yield name, opener, None if opener.is_inline and tag.end > opener.limit else tag.end
    yield from ((name, tag, None) for name, stack in opened.items() for tag in stack)


def _is_hidden(tag: str) -> bool:
    attributes = {name.lower(): value for name, value in ATTRIBUTE.findall(tag)}
    return "hidden" in attributes or bool(NO_DISPLAY.search(attributes.get("style", "")))

"""The layout of the raw HTML in Markdown. Tags are only read for their meaning, and never kept."""

import re
from collections.abc import Container, Sequence
from html import unescape

from .layout import PLACEHOLDER, Layout
from .raw_html import ATTRIBUTE, NAME, TAG

MARKS = {"a": "link", "sup": "sup", "sub": "sub"}
MARKS |= dict.fromkeys(["em", "i", "cite", "dfn", "var"], "em")
MARKS |= dict.fromkeys(["strong", "b", "mark", "summary", "dt"], "strong")
MARKS |= dict.fromkeys(["del", "s", "strike"], "del") | dict.fromkeys(["u", "ins"], "u")
MARKS |= dict.fromkeys(["code", "kbd", "samp", "tt"], "code")
_PARAGRAPHS = """
    address article aside body center dd details dialog div dl dt fieldset figure footer form header
    legend main nav p section summary
"""
BLOCKS = dict.fromkeys(_PARAGRAPHS.split(), "paragraph")
BLOCKS |= {f"h{level}": f"heading_{level}" for level in range(1, 7)}
BLOCKS |= {"pre": "code", "figcaption": "caption", "caption": "caption"}
# The boxes, each with those that it must stand in.
BOXES = {"li": ("ul", "ol"), "tr": ("table",), "td": ("tr", "table"), "th": ("tr", "table")}
BOXES |= dict.fromkeys(["ul", "ol", "table", "blockquote"], ())
# The other elements of HTML. A tag with any other name, such as <your-token>, is the writer's text.
_IGNORED = """
    abbr area audio bdi bdo big button canvas circle col colgroup defs embed font g head html iframe
    input label link meta nobr noscript object optgroup option param path picture polygon q rect rp
    rt ruby script select small source span style svg tbody template textarea tfoot thead time title
    track use video wbr
"""
KNOWN = {*MARKS, *BLOCKS, *BOXES, *_IGNORED.split(), "br", "hr", "img"}
# These work in a sentence without an attribute or an end tag.
STAND_ALONE = {*MARKS, "br", "hr", "wbr", "p", "li", "dd", "dt", "tr", "td", "th"}
END_TAG = re.compile(r"</(\w+)")
BARE_TAG = re.compile(r"<(\w+)>")
ENTITY_OR_TEXT = re.compile(r"&#?\w{1,32};|&|[^&]+")
NUMBER = re.compile(r"[0-9]{1,9}")


def write_html(layout: Layout, source: str, places: Sequence[int], floor: int) -> None:
    """Add a block of HTML to a layout.

    places: the offset of each of its characters in the whole text.
    floor: the number of open boxes that no tag may close, since they are Markdown's.
    """
    reached = 0
    for tag in [*TAG.finditer(source), None]:
        for piece in ENTITY_OR_TEXT.finditer(source, reached, tag.start() if tag else len(source)):
            text = unescape(piece[0])
            if layout.kind != "code":
                text = text.replace("\n", " ")
            layout.write(text, places[piece.start() : piece.end()])
        if tag:
            write_tag(layout, tag[0], places[tag.start() : tag.end()], floor)
            reached = tag.end() + (layout.kind == "code" and source.startswith("\n", tag.end()))


def write_tag(layout: Layout, tag: str, places: Sequence[int], floor: int) -> None:
    """Do to a layout what one tag does. The arguments are those of `write_html`."""
    if not (named := NAME.match(tag)):
        return
    name = named[2].lower()
    if name not in KNOWN:
        layout.write(tag.replace("\n", " "), places)
    elif named[1]:
        _close(layout, name, floor)
    else:
        pairs = reversed(ATTRIBUTE.findall(tag))
        values = {key.lower(): unescape(value.strip("\"'")).strip() for key, value in pairs}
        _open(layout, name, values, places[0], floor)


def is_placeholder(tag: str, closed: Container[str]) -> bool:
    """Tell whether a tag in prose is the writer's text, as in "copy <source> to <path>".

    closed: the names, in lower case, of the text's end tags.
    """
    bare = BARE_TAG.fullmatch(tag.lower())
    return bare is not None and bare[1] not in STAND_ALONE and bare[1] not in closed


def write_picture(layout: Layout, description: str, places: Sequence[int] | int) -> None:
    """Add a picture, which is shown as its description."""
    layout.begin("picture")
    layout.write(description if description.strip() else PLACEHOLDER, places)
    layout.end("picture")


def _open(layout: Layout, name: str, values: dict[str, str], place: int, floor: int) -> None:
    numbers = {key: value for key, value in values.items() if NUMBER.fullmatch(value)}
    if name == "br":
        layout.write("\n", place)
    elif name == "hr":
        layout.rule()
    elif name == "img":
        write_picture(layout, values.get("alt", ""), place)
    elif name in BLOCKS:
        layout.block(BLOCKS[name])
    elif (
        name in BOXES and (depth := _innermost(layout, BOXES[name], floor)) is None and BOXES[name]
    ):
        layout.block()
    elif name in BOXES:
        layout.close(len(layout.path) if depth is None else depth + 1)
        number = numbers.get("start") or numbers.get("value")
        details = {key: numbers.get(key, "") for key in ("colspan", "rowspan")}
        if name == "li":
            details = {"marker": "." if layout.path[-1] == "ol" else "•"}
        layout.open(name, int(number) if number else None, **details)
    if name in MARKS and layout.kind != "code":
        layout.begin(MARKS[name], values.get("href", "").replace(" ", "%20") * (name == "a"))


def _close(layout: Layout, name: str, floor: int) -> None:
    if name in MARKS and layout.kind != "code":
        layout.end(MARKS[name])
    if name in BLOCKS:
        layout.block()
    elif name in BOXES:
        depth = _innermost(layout, (name,), floor)
        layout.close(len(layout.path) if depth is None else depth)


def _innermost(layout: Layout, kinds: tuple[str, ...], floor: int) -> int | None:
    """Return how many boxes are open around the innermost one of these kinds, if there is one."""
    depths = reversed(range(floor, len(layout.path)))
    return next((depth for depth in depths if layout.path[depth] in kinds), None)

"""The styles of an OpenDocument text: of its paragraphs, its spans and its lists."""

import re
from typing import NamedTuple

from .archive_xml import Node, attribute, children, find, integer, name_of
from .word_symbols import LEVELS, Level

DEEPEST_STYLE = 20  # how many styles a style inherits from. It also ends a circle of styles.
OF_STYLE = ("default-outline-level", "list-style-name")
OF_TEXT: tuple[str, ...] = ("display", "text-line-through-style", "text-position", "font-name")
OF_TEXT += ("font-weight", "font-style")
NUMBERS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "": "none"}
NUMBERS |= {"а": "russianLower", "А": "russianUpper", "一": "chineseCounting", "0": "decimalZero"}
NUMBERS |= {"①": "decimalEnclosedCircle"}


class Style(NamedTuple):
    """A style's properties, and the names of the named styles that it is or inherits from."""

    properties: dict[str, str]
    names: tuple[str, ...]


class Styles:
    """The styles of a text, from the roots of its content.xml and, if it has one, styles.xml.

    The attribute `lists` has the levels of each style of list, and `outline` those of headings.
    """

    def __init__(self, content: Node, common: Node | None) -> None:
        self.lists: dict[str, dict[int, Level]] = {}
        self.outline: dict[int, Level] = {}
        self._own: dict[tuple[str, str], tuple[Style, str]] = {}
        self._resolved: dict[tuple[str, str], Style] = {}
        for holder in (find(common, "styles"), find(content, "automatic-styles")):
            for node in children(holder):
                self._define(node, is_named=name_of(holder) == "styles")

    def get(self, family: str, key: str) -> Style:
        """Return a style of the family "paragraph" or "text"."""
        if (family, key) not in self._resolved:
            style, base = Style({}, ()), key
            for _ in range(DEEPEST_STYLE):
                own, base = self._own.get((family, base), (Style({}, (_name(base),)), ""))
                style = Style(own.properties | style.properties, style.names + own.names)
                if not base:
                    break
            self._resolved[family, key] = style
        return self._resolved[family, key]

    def _define(self, node: Node, is_named: bool) -> None:
        key = attribute(node, "name")
        match name_of(node):
            case "list-style":
                self.lists[key] = dict(map(_level, children(node)))
            case "outline-style":
                self.outline = self.lists[key] = dict(map(_level, children(node)))
            case "style":
                properties = {
                    name: value[:100]
                    for holder, names in (
                        (node, OF_STYLE),
                        (find(node, "text-properties"), OF_TEXT),
                    )
                    for name in names
                    if (value := attribute(holder, name, "\0")) != "\0"
                }
                style = Style(properties, (_name(key),) if is_named else ())
                parent = attribute(node, "parent-style-name")
                self._own[attribute(node, "family"), key] = style, parent


def _name(key: str) -> str:
    return key[:100].replace("_20_", " ")


def _level(node: Node) -> tuple[int, Level]:
    depth = min(max(integer(attribute(node, "level")), 1), LEVELS)
    if name_of(node).endswith(("bullet", "image")):
        return depth, Level("bullet", attribute(node, "bullet-char", "•")[:1])
    first = max(depth - integer(attribute(node, "display-levels"), 1), 0) + 1
    numbers = ".".join(f"%{level}" for level in range(first, depth + 1))
    template = attribute(node, "num-prefix") + numbers + attribute(node, "num-suffix")
    template = re.sub(r"(%\d+)%", r"\1", attribute(node, "num-list-format")[:100]) or template
    style = NUMBERS.get(attribute(node, "num-format")[:1], "decimal")
    start = integer(attribute(node, "start-value"), 1)
    return depth, Level(style, "" if style == "none" else template[:100], start)

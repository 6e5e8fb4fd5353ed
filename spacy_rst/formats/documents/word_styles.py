"""The styles and the numbering of a Word file."""

import re
from collections import ChainMap, defaultdict
from typing import NamedTuple

from .archive_xml import TRUE, Node, attribute, children, find, integer, name_of
from .word_processing import Role, role_of, setting_of
from .word_symbols import LEVELS, Level, ListCounter

Properties = dict[str, str]
DEEPEST_STYLE = 20  # how many styles a style inherits from. It also ends a circle of styles.
TOGGLES = ("b", "i", "vanish", "strike", "dstrike")
WANTED = {*TOGGLES, "del", "moveFrom", "vertAlign", "position", "outlineLvl", "numId", "ilvl"}
WANTED |= {"pStyle", "rStyle"}
MARK_STYLE = re.compile(r"(?i)(foot|end)note ?(reference|anchor|characters)")
LIST_STYLE = re.compile(r"(?i)list ?(?:bullet|number) ?([2-5])")
BODY_TEXT = 9  # the outline level of a paragraph that is not in the outline


class Style(NamedTuple):
    """A style's properties, and the names of itself and of the styles that it is based on."""

    properties: Properties
    names: tuple[str, ...]


class Look(NamedTuple):
    """How a run is shown. `is_mark` says that it has the style of a note's mark."""

    is_hidden: bool = False
    is_struck: bool = False
    is_mark: bool = False
    setting: str = ""
    font: str = ""
    is_bold: bool = False
    is_italic: bool = False


def properties_of(*holders: Node | None) -> Properties:
    """Return those properties in some w:pPr or w:rPr that bear on the text."""
    found = {}
    for holder in holders:
        for child in (*children(holder), *children(find(holder, "numPr"))):
            if (name := name_of(child)) in WANTED:
                found[name] = attribute(child, "val", "on")
            elif name == "rFonts" and (
                font := attribute(child, "ascii") or attribute(child, "asciiTheme")
            ):
                found["font"] = font
            elif name == "framePr" and attribute(child, "dropCap", "none") != "none":
                found["dropCap"] = "on"
    return found


class Styles:
    """The styles of a Word file, from the root of its part of styles if it has one."""

    def __init__(self, root: Node | None) -> None:
        self._own: dict[str, tuple[Properties, str, str]] = {}
        self._resolved: dict[str, Style] = {}
        self.default = ""  # the id of the style of paragraphs that name none
        for style in children(root, "style"):
            key = attribute(style, "styleId")
            name = attribute(find(style, "name"), "val", key)[:100]
            properties = properties_of(find(style, "pPr"), find(style, "rPr"))
            self._own[key] = properties, name, attribute(find(style, "basedOn"))
            if attribute(style, "default") in TRUE and attribute(style, "type") == "paragraph":
                self.default = key

    def __getitem__(self, key: str) -> Style:
        """Return a style by its id. One that is not defined has only that id, as its name."""
        if key not in self._resolved:
            properties: Properties = {}
            names: list[str] = []
            base = key
            while base and len(names) < DEEPEST_STYLE:
                own, name, base = self._own.get(base, ({}, base[:100], ""))
                properties = own | properties
                names.append(name)
            self._resolved[key] = Style(properties, tuple(names))
        return self._resolved[key]

    def role(self, paragraph: Properties) -> Role:
        """Return the role of a paragraph with these properties of its own."""
        style = self[paragraph.get("pStyle", self.default)]
        if (level := (style.properties | paragraph).get("outlineLvl")) is None:
            return role_of(style.names, None)
        return role_of(style.names, integer(level) + 1 if 0 <= integer(level) < BODY_TEXT else 0)

    def look(self, paragraph: Properties, run: Properties) -> Look:
        """Return the look of a run, given its own properties and those of its paragraph."""
        outer = self[paragraph.get("pStyle", self.default)].properties
        inner, names = self[run.get("rStyle", "")]
        # A character style that repeats a toggle of the paragraph's style switches it off again.
        is_bold, is_italic, is_hidden, *struck = (
            run[name] in TRUE
            if name in run
            else (outer.get(name) in TRUE) != (inner.get(name) in TRUE)
            for name in TOGGLES
        )
        given = outer | inner | run
        setting = {"superscript": "raised", "subscript": "lowered"}.get(given.get("vertAlign", ""))
        if "dropCap" not in paragraph:  # Word lowers a drop cap, which is no index
            setting = setting or setting_of(integer(given.get("position", "")))
        is_mark = bool(names and MARK_STYLE.fullmatch(names[0]))
        font = given.get("font", "")[:100]
        return Look(is_hidden, any(struck), is_mark, setting or "", font, is_bold, is_italic)


class Numbering:
    """The lists of a Word file, which count their items as they are asked for markers."""

    def __init__(self, root: Node | None, styles: Styles) -> None:
        self._styles = styles
        self._counters: dict[str, ListCounter] = defaultdict(ListCounter)
        self._lists: dict[str, tuple[str, dict[int, Level]]] = {}
        self._restarts: dict[str, dict[int, int]] = {}
        self._depths: dict[tuple[str, str], int] = {}  # by a definition's id and a style's
        definitions, borrowed, lent = {}, {}, {}
        for definition in children(root, "abstractNum"):
            key = attribute(definition, "abstractNumId")
            definitions[key] = self._levels(key, list(children(definition, "lvl")))
            borrowed[key] = attribute(find(definition, "numStyleLink"))
            lent[attribute(find(definition, "styleLink")) or None] = key
        for instance in children(root, "num"):
            number, key = attribute(instance, "numId"), attribute(find(instance, "abstractNumId"))
            key = lent.get(borrowed.get(key, ""), key)
            overrides = list(children(instance, "lvlOverride"))
            replaced = [level for override in overrides for level in children(override, "lvl")]
            levels = definitions.get(key, {}) | self._levels(key, replaced)
            self._restarts[number] = {
                depth: integer(attribute(start))
                for override in overrides
                if (start := find(override, "startOverride")) is not None
                and (depth := _depth(override)) in levels
            }
            for depth, first in self._restarts[number].items():
                levels[depth] = levels[depth]._replace(start=first)
            self._lists[number] = key, levels

    def marker(self, paragraph: Properties) -> tuple[str, int]:
        """Count a paragraph, and return its bullet or number and its depth, if it is in a list."""
        style_id = paragraph.get("pStyle", self._styles.default)
        style = self._styles[style_id]
        given = ChainMap(paragraph, style.properties)
        if (number := given.get("numId", "0")) == "0":
            return "", 0
        key, levels = self._lists.get(number, ("", {}))
        depth = min(max(integer(given.get("ilvl", "")), 0) + 1, LEVELS)
        if "ilvl" not in paragraph:
            depth = self._depths.get((key, style_id), depth)
        # The lists of one definition count on from each other, unless one says where it starts.
        counter = self._counters[key]
        if depth in self._restarts.get(number, ()):
            counter.next_numbers[depth] = self._restarts[number].pop(depth)
        marker = counter.marker(levels, depth)
        if style.names and (indented := LIST_STYLE.fullmatch(style.names[0])):
            depth = max(depth, int(indented[1]))
        return marker, depth if marker else 0

    def _levels(self, key: str, nodes: list[Node]) -> dict[int, Level]:
        levels = {}
        for node in nodes:
            levels[_depth(node)] = Level(
                attribute(node.find(".//{*}numFmt"), "val", "decimal")[:100],
                attribute(find(node, "lvlText"))[:100],
                integer(attribute(find(node, "start"))),
                integer(attribute(find(node, "lvlRestart")), LEVELS),
                find(node, "isLgl") is not None,
            )
            if style := attribute(find(node, "pStyle")):
                self._depths[key, style] = _depth(node)
        return levels


def _depth(level: Node) -> int:
    return min(max(integer(attribute(level, "ilvl")), 0) + 1, LEVELS)

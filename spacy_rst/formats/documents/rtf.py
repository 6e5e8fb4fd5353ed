"""RTF files, as a word processor shows them once all tracked changes are accepted."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from lxml import etree

from ..source import Source
from .archive_xml import Node
from .elements import Element
from .letter_styles import LONGEST_INSTRUCTION, address_in, style_of
from .rtf_syntax import CHARSETS, Token, decoded, tokens
from .word_equations import omml_text
from .word_processing import Story, role_of, setting_of
from .word_symbols import LEVELS, LONGEST_MARKER, bullet, in_font, symbol_in

# A destination says what the text of a group is for. One that follows \* is unseen unless named.
DESTINATIONS = {
    **dict.fromkeys(["upr", "ud", "shpinst", "do", "nesttableprops"], "text"),
    **dict.fromkeys(["shptxt", "dptxbxtext"], "box"),
    **dict.fromkeys(["listtext", "pntext"], "marker"),
    **dict.fromkeys(["moMath", "moMathPara"], "math"),
    "footnote": "note",
    "fldinst": "instruction",
    "fonttbl": "fonts",
    "stylesheet": "styles",
    **dict.fromkeys(
        [
            *(place + page for place in ("header", "footer") for page in ("", "l", "r", "f")),
            *("annotation", "atnid", "atnauthor", "info", "colortbl", "listtable", "revtbl"),
            *("pict", "objdata", "nonshppict", "shprslt", "sp", "mmathPict", "NeXTGraphic"),
            *("ftnsep", "ftnsepc", "ftncn", "aftnsep", "aftnsepc", "aftncn", "nonesttables"),
            *("xe", "tc", "tcn", "pn", "template", "bkmkstart", "bkmkend", "listoverridetable"),
        ],
        "unseen",
    ),
}
CHARACTERS = {
    **dict.fromkeys(["line", "page", "column"], "\n"),
    **dict.fromkeys(["~", "emspace", "enspace", "qmspace"], " "),
    **{"tab": "\t", "_": "-", "emdash": "—", "endash": "–", "bullet": "•"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
    **{"zwj": "\u200d", "zwnj": "\u200c"},
}
SWITCHES = {"v": "is_hidden", "deleted": "is_deleted", "mvf": "is_deleted"}
SWITCHES |= {"strike": "is_struck", "striked": "is_struck", "b": "is_bold", "i": "is_italic"}
NUMBERED = {
    "uc": "fallback_length",
    "ls": "list_number",
    "ilvl": "list_level",
    "itap": "table_depth",
    "dropcapli": "drop_cap",
}
SETTINGS: dict[str, dict[str, Any]] = {
    "plain": {
        **dict.fromkeys(SWITCHES.values(), False),
        **{"setting": "", "shift": 0, "font": None, "script": "", "script_fonts": {}},
    },
    "pard": {
        **dict.fromkeys(["style", "list_number", "list_level", "table_depth", "drop_cap"], 0),
        "outline": None,
    },
    "super": {"setting": "raised"},
    "sub": {"setting": "lowered"},
    "nosupersub": {"setting": ""},
    **{script: {"script": script} for script in ("rtlch", "dbch")},
    **{script: {"script": ""} for script in ("ltrch", "loch", "hich")},
}
CODE_PAGES = {"ansi": 1252, "mac": 10000, "pc": 437, "pca": 850}
PARAGRAPH_ENDS = {"par", "sect", "\n", "\r"}
DEEPEST = 100  # how far notes, text boxes and the parts of an equation may be nested
LONGEST_NAME = 100


def elements(source: Source) -> list[Element]:
    """Return the body of an RTF file, followed by its footnotes and endnotes."""
    reader = _Reader(source)
    for token in tokens(source):
        reader.read(token)
    return reader.body.finish() + reader.notes


@dataclass
class _Entry:
    """A font or a style, as the tables at the start of the file define it."""

    name: str = ""
    code_page: int | None = None
    outline: int | None = None
    is_hidden: bool = False


class _State(NamedTuple):
    """The settings that hold until the end of a group."""

    story: Story
    destination: str = "text"
    depth: int = 0  # in notes, text boxes and equations
    equation: Node | None = None
    fallback_length: int = 1  # how many characters follow \u, for readers without Unicode
    is_fallback: bool = False
    is_hidden: bool = False
    is_deleted: bool = False
    is_struck: bool = False
    is_bold: bool = False
    is_italic: bool = False
    address: str = ""  # of the open hyperlink
    setting: str = ""
    shift: int = 0  # in half points
    font: int | None = None
    script: str = ""  # right-to-left and East Asian text may each have a font of its own
    script_fonts: dict[str, int] = {}  # noqa: RUF012, since it is replaced and never changed
    style: int = 0
    outline: int | None = None
    list_number: int = 0
    list_level: int = 0
    table_depth: int = 0
    drop_cap: int = 0  # its height in lines. It is lowered, and is a paragraph of its own.

    @property
    def is_shown(self) -> bool:
        return not (self.is_hidden or self.is_deleted or self.is_struck)


class _Reader:
    """The state of a pass through one RTF file."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.body = Story()
        self.notes: list[Element] = []
        self.state = _State(self.body)
        self.outer: list[_State] = []
        self.previous = ""  # the name of the last token
        self.to_skip = 0
        self.units = b""  # of UTF-16, which make no whole character yet
        self.code_page, self.default_font = 1252, 0
        self.fonts: dict[int, _Entry] = defaultdict(_Entry)
        self.styles: dict[int, _Entry] = {}
        self.entry = _Entry()  # the font or style that is being defined
        self.markers: dict[Story, str] = {}
        self.instruction = ""
        self.note_count = 0
        self.is_header_row = self.follows_mark = self.drops_mark = False

    def read(self, token: Token) -> None:
        name, number, text = token
        if name == "{":
            self.outer.append(self.state)
            self.to_skip = 0
            if self.state.destination == "styles" and self.outer[-2].destination != "styles":
                self.entry = _Entry()
        elif name == "}":
            self._close_group()
        elif self.state.destination == "unseen" or (self.state.is_fallback and name != "ud"):
            pass
        elif not name:
            text, self.to_skip = text[self.to_skip :], max(self.to_skip - len(text), 0)
            self._add(decoded(text, self._font().code_page or self.code_page, self.source))
        elif self.to_skip:
            self.to_skip -= 1
        elif name in DESTINATIONS:
            self._enter(name)
        elif self.previous == "*" and name != "cs":
            self._set(destination="unseen")
        elif self.state.destination in ("fonts", "styles") and name != "u":
            self._define(name, number)
        else:
            self._control(name, number)
        self.previous = name

    def _set(self, **settings: Any) -> None:
        self.state = self.state._replace(**settings)
        if self.state.depth > DEEPEST:
            cause = f"its notes, text boxes or equations are nested more than {DEEPEST} deep."
            raise self.source.error("contents", cause)

    def _font(self) -> _Entry:
        state = self.state
        if state.destination == "fonts":
            return _Entry()
        special = self.fonts.get(state.script_fonts.get(state.script, -1))
        if special and special.code_page not in (None, 1252):
            return special
        return self.fonts[self.default_font if state.font is None else state.font]

    def _enter(self, name: str) -> None:
        state, destination = self.state, DESTINATIONS[name]
        is_in_text = state.destination in ("text", "box", "note")
        if destination == "text":  # it only wraps its content, which is for what it was for
            if name in ("upr", "ud"):  # a text in a code page, and then the same in Unicode
                self._set(is_fallback=name == "upr")
        elif destination == "math" and state.equation is not None:
            self._control(name, None)
        elif destination in ("box", "note", "math", "marker") and not (
            is_in_text and state.is_shown
        ):
            self._set(destination="unseen")
        elif destination == "math":
            self._set(destination=destination, equation=etree.Element(name[1:]))
        elif destination in ("box", "note"):
            self.drops_mark = destination == "note" and not self.follows_mark
            if self.drops_mark:  # the author typed a mark, before the note and at its start
                state.story.drop_mark()
            self._set(destination=destination, story=Story(), depth=state.depth + 1)
            self._set(**SETTINGS["pard"], setting="", shift=0)
        else:
            self._set(destination=destination)
            if destination == "marker":
                self.markers[state.story] = ""

    def _close_group(self) -> None:
        inner, outer = self.state, self.outer.pop()
        self.to_skip = 0
        if inner.story is not outer.story or not self.outer:
            self._end_paragraph(inner.table_depth)
        self.state = outer
        if inner.story is not outer.story:
            self.drops_mark = False
            if inner.destination == "note":
                self.note_count += 1
                outer.story.mark_note(self.note_count)
                self.notes += inner.story.as_notes(self.note_count)
            else:
                outer.story.add_aside(inner.story.finish())
        elif inner.equation is not None and outer.equation is None:
            root = inner.equation.getroottree().getroot()
            outer.story.add(omml_text(root), "math" if root.tag == "oMath" else "display")

    def _define(self, name: str, number: int | None) -> None:
        match self.state.destination, name:
            case "fonts", "f":
                self.entry = self.fonts[number or 0] = _Entry()
            case "fonts", "fcharset":
                self.entry.code_page = CHARSETS.get(number or 0)
            case "fonts", "cpg":
                self.entry.code_page = number
            case "styles", "s" | "cs":
                self.styles[number or 0] = self.entry
            case "styles", "outlinelevel":
                self.entry.outline = _outline(number)
            case "styles", "v":
                self.entry.is_hidden = number != 0

    def _control(self, name: str, number: int | None) -> None:
        state, value = self.state, number or 0
        if name in SETTINGS and not (number == 0 and name in ("super", "sub")):
            self._set(**SETTINGS[name])
        elif name in SWITCHES:
            self._set(**{SWITCHES[name]: number != 0})
        elif name in NUMBERED:
            self._set(**{NUMBERED[name]: min(max(value, 0), LEVELS)})
        elif name in CHARACTERS:
            self._add(CHARACTERS[name])
        elif name in CODE_PAGES or name == "ansicpg":
            self.code_page = value or CODE_PAGES.get(name, self.code_page)
        elif state.equation is not None and name[0] == "m" and self.previous in ("{", "*"):
            self._set(
                equation=etree.SubElement(state.equation, name[1:] or name), depth=state.depth + 1
            )
        else:
            self._format(name, number)
            if state.destination in ("text", "box", "note"):
                self._structure(name)

    def _format(self, name: str, number: int | None) -> None:
        state, value = self.state, number or 0
        match name:
            case "u":
                self._add_unit(value % 0x10000)
                self.to_skip = state.fallback_length
            case "deff":
                self.default_font = value
            case "f":
                self._set(font=value, script_fonts=state.script_fonts | {state.script: value})
            case "af" if state.script:
                self._set(script_fonts=state.script_fonts | {state.script: value})
            case "super" | "sub":
                self._set(setting="")
            case "up" | "dn":
                self._set(shift=(6 if number is None else number) * (1 if name == "up" else -1))
            case "s" | "cs":
                style = self.styles.get(value, _Entry())
                self._set(
                    is_hidden=state.is_hidden or style.is_hidden,
                    style=value if name == "s" else state.style,
                )
            case "outlinelevel":
                self._set(outline=_outline(number))
            case "intbl":
                self._set(table_depth=max(state.table_depth, 1))

    def _structure(self, name: str) -> None:
        state, story = self.state, self.state.story
        match name:
            case _ if name in PARAGRAPH_ENDS:
                if state.is_hidden:  # without its mark, a paragraph runs on into the next one
                    story.add(" ")
                if not (state.is_hidden or state.is_deleted or state.drop_cap):
                    self._end_paragraph(state.table_depth)
                elif not story.has_text:
                    self.markers.pop(story, None)
            case "cell" | "nestcell":
                self._end_paragraph(1 if name == "cell" else max(state.table_depth, 2))
                story.end_cell()
            case "row" | "nestrow" if story.tables:
                self._nest(1 if name == "row" else max(state.table_depth, 2))
                story.end_row(self.is_header_row)
            case "trowd" | "trhdr":
                self.is_header_row = name == "trhdr"
            case "chftn":
                self.follows_mark = True
            case "field":
                self.instruction = ""
            case "fldrslt":
                self._set(address=address_in(self.instruction))
                if sign := symbol_in(self.instruction):
                    self._add(sign)
                    self._set(destination="unseen")
                elif self.instruction.split()[:1] == ["NOTEREF"] and "\\f" in self.instruction:
                    self._set(destination="unseen")

    def _add_unit(self, unit: int) -> None:
        """Add a unit of UTF-16. A rare character, or an emoji, takes two."""
        self.units = self.units[-2:] + unit.to_bytes(2)
        if not 0xD800 <= unit < 0xDC00:
            self._add(self.units.decode("utf-16-be", "replace"))
            self.units = b""

    def _add(self, text: str) -> None:
        state = self.state
        if state.destination in ("fonts", "styles"):
            self.entry.name = (self.entry.name + text)[:LONGEST_NAME]
        elif state.destination == "instruction":
            self.instruction = (self.instruction + text)[:LONGEST_INSTRUCTION]
        elif text and state.is_shown:
            text = in_font(text, _name(self._font()))
            setting = state.setting or setting_of(0 if state.drop_cap else state.shift)
            if state.equation is not None:
                etree.SubElement(state.equation, "t").text = "".join(filter(str.isprintable, text))
            elif state.destination == "marker":
                marker = self.markers.get(state.story, "") + text
                self.markers[state.story] = marker[:LONGEST_MARKER]
            elif not (self.drops_mark and setting == "raised"):
                style = style_of(
                    is_bold=state.is_bold, is_italic=state.is_italic, address=state.address
                )
                state.story.add(text, setting, style)
                self.follows_mark = self.drops_mark = False

    def _end_paragraph(self, table_depth: int) -> None:
        state = self.state
        style = self.styles.get(state.style, _Entry())
        role = role_of((_name(style),), style.outline if state.outline is None else state.outline)
        marker = self.markers.pop(state.story, "•" * bool(state.list_number)).strip()
        marker = bullet(marker) if re.fullmatch("[o\ue000-\uf8ff]", marker) else marker
        self._nest(table_depth)
        state.story.end_paragraph(role, marker, state.list_level + 1 if marker else 0)

    def _nest(self, depth: int) -> None:
        """Open or close tables. RTF does not mark them, but says how deep each paragraph is."""
        story = self.state.story
        while len(story.tables) > depth:
            story.close_table()
        while len(story.tables) < depth:
            story.open_table()


def _name(entry: _Entry) -> str:
    """Return the name of a font or a style, without its aliases."""
    return entry.name.partition(";")[0].partition(",")[0].strip()


def _outline(level: int | None) -> int:
    return (level or 0) + 1 if (level or 0) in range(9) else 0

"""PowerPoint files (.pptx): the slides that are shown, each as a page, and their speaker notes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..source import Source
from .archive import Archive
from .archive_xml import (
    TRUE,
    Link,
    Node,
    attribute,
    children,
    chosen_branch,
    diagram_texts,
    find,
    integer,
    linked,
    links_of,
    main_part,
    name_of,
    walk,
)
from .elements import Element
from .letter_styles import style_of
from .word_equations import omml_text
from .word_processing import Story
from .word_symbols import LEVELS, PRIVATE, Level, bullet, in_font, numeral

Bullets = dict[int, Level]  # by depth, from 1
TITLES = {"title", "ctrTitle"}
RUNNING = {"hdr", "ftr", "dt", "sldNum", "sldImg"}  # placeholders that repeat on every slide
NUMBERS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter"}
NUMBERS |= {"romanLc": "lowerRoman", "romanUc": "upperRoman", "circleN": "decimalEnclosedCircle"}
TEMPLATES = {"ParenBoth": "(%1)", "ParenR": "%1)", "Plain": "%1"}
NO_BULLET = Level("none", "")


class _Layout(NamedTuple):
    """The bullets that a slide's placeholders inherit: by their index, and else from the master."""

    placeholders: dict[str, Bullets]
    master: Bullets


def elements(source: Source) -> Iterator[Element]:
    """Yield each slide's title, other text and speaker notes. Hidden slides keep their numbers."""
    with Archive(source) as archive:
        part, presentation = main_part(archive, "ppt/presentation.xml")
        slides, size = links_of(archive, part), find(presentation, "sldSz")
        extent = [integer(attribute(size, side)) for side in ("cx", "cy")]
        layouts = {"": _Layout({}, {})}
        for page, entry in enumerate(children(find(presentation, "sldIdLst")), 1):
            part = slides.get(attribute(entry, "id"), Link("", "")).part
            slide = archive.xml_or_warn(part, f"slide {page}")
            if slide is None or slide.get("show", "1") not in TRUE:
                continue
            links = links_of(archive, part)
            if (layout := linked(links, "slideLayout")) not in layouts:
                layouts[layout] = _layout(archive, layout)
            reader = _Reader(archive, links, layouts[layout])
            for shape in children(find(slide, "cSld", "spTree")):
                if not _is_off_slide(shape, extent):
                    walk(shape, reader.visit)
            found = reader.titles + reader.story.finish()
            if notes_part := linked(links, "notesSlide"):
                reader = _Reader(archive, {}, layouts[""])
                notes = archive.xml_or_warn(notes_part, f"the text of the notes to slide {page}")
                for shape in children(find(notes, "cSld", "spTree")):
                    walk(shape, reader.visit)
                found += reader.story.as_notes()
            yield from (element._replace(page=page) for element in found)


class _Reader:
    """The state of a walk through the shapes of one slide."""

    def __init__(self, archive: Archive, links: dict[str, Link], layout: _Layout) -> None:
        self.archive, self.links, self.layout = archive, links, layout
        self.story = Story()
        self.titles: list[Element] = []

    def visit(self, node: Node) -> Iterable[Node]:
        if attribute(find(node, "*", "cNvPr"), "hidden") in TRUE:
            return ()
        match name_of(node):
            case "AlternateContent":
                return chosen_branch(node)
            case "sp":
                self._shape(node)
            case "tbl":
                self._table(node)
            case "relIds":
                texts = diagram_texts(self.archive, self.links, node)
                self.story.add_aside([Element("paragraph", text) for text in texts])
                self.story.end_paragraph()
            case _:
                return node
        return ()

    def _shape(self, shape: Node) -> None:
        body, placeholder = find(shape, "txBody"), _placeholder(shape)
        kind = attribute(placeholder, "type")
        if kind in TITLES:
            title = Story()
            _add_text(title, body, {})
            text = " ".join(word for block in title.finish() for word in block.text.split())
            self.titles.append(Element("heading", text, 1))
        elif placeholder is None:
            _add_text(self.story, body, {})
        elif kind not in RUNNING:
            master = {} if kind == "subTitle" else self.layout.master
            inherited = self.layout.placeholders.get(attribute(placeholder, "idx"), {})
            _add_text(self.story, body, master | inherited)

    def _table(self, table: Node) -> None:
        has_header = attribute(find(table, "tblPr"), "firstRow") in TRUE
        self.story.open_table()
        for row in children(table, "tr"):
            for cell in children(row, "tc"):
                if cell.get("hMerge") not in TRUE and cell.get("vMerge") not in TRUE:
                    _add_text(self.story, find(cell, "txBody"), {})
                self.story.end_cell()
            self.story.end_row(has_header)
        self.story.close_table()


def _add_text(story: Story, body: Node | None, inherited: Bullets) -> None:
    """Add the paragraphs of a shape or a cell, with their bullets and numbers."""

    def visit(node: Node) -> Iterable[Node]:
        match name := name_of(node):
            case "AlternateContent":
                return chosen_branch(node)
            case "r" | "fld":
                _add_run(story, node)
            case "br":
                story.add("\n")
            case "oMath" | "oMathPara":
                story.add(omml_text(node), "math" if name == "oMath" else "display")
            case _:
                return node
        return ()

    bullets = inherited | _bullets(find(body, "lstStyle"))
    counts: dict[int, tuple[Level, int]] = {}  # the last item at each depth, and its number
    for paragraph in children(body, "p"):
        walk(paragraph, visit)
        settings = find(paragraph, "pPr")
        depth = min(max(integer(attribute(settings, "lvl")), 0) + 1, LEVELS)
        level, marker = _bullet(settings) or bullets.get(depth, NO_BULLET), ""
        if story.has_text:
            last, number = counts.get(depth, (None, 0))
            number = number + 1 if last == level else level.start
            counts = {at: count for at, count in counts.items() if at < depth}
            counts[depth] = level, number
            marker = level.template.replace("%1", numeral(number, level.style))
        story.end_paragraph(marker=marker, depth=depth if marker else 0)


def _add_run(story: Story, run: Node) -> None:
    look = find(run, "rPr")
    if attribute(look, "strike", "noStrike") == "noStrike":
        symbols = attribute(find(look, "sym"), "typeface")
        text = in_font(run.findtext("{*}t", ""), attribute(find(look, "latin"), "typeface"))
        if symbols:  # this font is only for the private characters
            text = "".join(
                in_font(sign, symbols) if ord(sign) >= PRIVATE else sign for sign in text
            )
        shift = integer(attribute(look, "baseline"))
        setting = "raised" if shift > 0 else "lowered" if shift else ""
        style = style_of(
            is_bold=attribute(look, "b") in TRUE, is_italic=attribute(look, "i") in TRUE
        )
        story.add(text.replace("_x000B_", "\n"), setting, style)


def _layout(archive: Archive, part: str) -> _Layout:
    layout = archive.xml_or_warn(part, "a layout of slides")
    master_part = linked(links_of(archive, part), "slideMaster")
    master = archive.xml_or_warn(master_part, "a master slide") if master_part else None
    inherited = _bullets(find(master, "txStyles", "bodyStyle"))
    for placeholder, bullets in _placeholders(master):
        if placeholder.get("type") == "body":
            inherited |= bullets
    own = {attribute(placeholder, "idx"): bullets for placeholder, bullets in _placeholders(layout)}
    return _Layout(own, inherited)


def _placeholders(root: Node | None) -> Iterator[tuple[Node, Bullets]]:
    for shape in children(find(root, "cSld", "spTree"), "sp"):
        if (placeholder := _placeholder(shape)) is not None:
            yield placeholder, _bullets(find(shape, "txBody", "lstStyle"))


def _placeholder(shape: Node) -> Node | None:
    return find(shape, "nvSpPr", "nvPr", "ph")


def _bullets(style: Node | None) -> Bullets:
    levels = {depth: _bullet(find(style, f"lvl{depth}pPr")) for depth in range(1, LEVELS)}
    return {depth: level for depth, level in levels.items() if level}


def _bullet(settings: Node | None) -> Level | None:
    """Return how a paragraph's settings mark it, or None if they leave that to be inherited."""
    for node in children(settings):
        match name_of(node):
            case "buNone":
                return NO_BULLET
            case "buChar" | "buBlip":
                font = attribute(find(settings, "buFont"), "typeface")
                return Level("bullet", bullet(in_font(node.get("char", "•"), font)))
            case "buAutoNum":
                scheme = node.get("type", "")
                template = next(
                    (TEMPLATES[end] for end in TEMPLATES if scheme.endswith(end)), "%1."
                )
                start = integer(node.get("startAt", ""), 1)
                return Level(NUMBERS.get(scheme[:7], "decimal"), template, start)
    return None


def _is_off_slide(shape: Node, extent: list[int]) -> bool:
    """Tell whether a shape was put aside, wholly beyond an edge of the slide."""
    holders = find(shape, "spPr"), find(shape, "grpSpPr"), shape
    frame = next((frame for holder in holders for frame in children(holder, "xfrm")), None)
    if frame is None or integer(frame.get("rot", "")) or not all(extent):
        return False
    for axis, limit in zip("xy", extent, strict=True):
        start = integer(attribute(find(frame, "off"), axis))
        length = integer(attribute(find(frame, "ext"), f"c{axis}"))
        if start >= limit or start + length < 0:
            return True
    return False

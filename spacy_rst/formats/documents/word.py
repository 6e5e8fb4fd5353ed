"""Word files (.docx), as Word shows them once all tracked changes are accepted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..source import Source
from .archive import Archive
from .archive_xml import (
    TRUE,
    Node,
    attribute,
    children,
    chosen_branch,
    diagram_texts,
    find,
    integer,
    is_on,
    linked,
    links_of,
    main_part,
    name_of,
    walk,
)
from .elements import Element
from .letter_styles import LONGEST_INSTRUCTION, address_in, style_of
from .word_equations import omml_text
from .word_processing import Role, Story
from .word_styles import Look, Numbering, Properties, Styles, properties_of
from .word_symbols import in_font, symbol, symbol_in

UNSEEN = {"del", "moveFrom", "rt"}  # "rt" is the reading that ruby prints above a word
WRAPPERS = {
    "ins",
    "moveTo",
    "sdt",
    "sdtContent",
    "smartTag",
    "customXml",
    "dir",
    "bdo",
}
CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
UNREAD = {
    "altChunk": "a document that is embedded in it is not read. Save the file again in Word.",
    "subDoc": "its subdocuments are not read. Give them as files of their own.",
    "OLEObject": "embedded objects, such as spreadsheets and old equations, are not read.",
}
LONGEST_MARK = 3  # longer text in the style of a note's mark was given that style by mistake


def elements(source: Source) -> list[Element]:
    """Return the body of a Word file, followed by the footnotes and endnotes that it refers to."""
    with Archive(source) as archive:
        return _Reader(archive).elements()


@dataclass
class _Field:
    """An open field."""

    instruction: str = ""
    shows_result: bool = False
    is_within_instruction: bool = False

    @property
    def name(self) -> str:
        """The first word of the instruction, such as "TOC"."""
        return self.instruction.strip().partition(" ")[0].upper()


class _Reader:
    """The state of a walk through one Word file."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.part, self.root = main_part(archive, "word/document.xml")
        self.links = links_of(archive, self.part)
        styles, numbering = (
            archive.xml(part) if (part := self._part_of(kind)) in archive.names else None
            for kind in ("styles", "numbering")
        )
        self.styles = Styles(styles)
        self.numbering = Numbering(numbering, self.styles)
        self.story = Story()
        self.paragraph: Properties = {}
        self.look = Look()
        self.address = ""  # of the open hyperlink
        self.fields: list[_Field] = []
        self.unclosed: set[Node] = set()
        self.references: list[tuple[str, str]] = []  # the kind and the id of each note
        self.numbers: dict[tuple[str, str], int] = {}  # of the notes, in the order of their marks
        self.run_in: tuple[Role, str, int] | None = None
        self.is_contents = False
        self.unread: set[str] = set()

    def elements(self) -> list[Element]:
        found = self._read(self.root).finish()
        notes: dict[tuple[str, str], Node] = {}
        links = {}
        for kind in dict.fromkeys(kind for kind, _ in self.references):
            root = self.archive.xml_or_warn(self._part_of(f"{kind}s"), f"the text of the {kind}s")
            notes |= {(kind, attribute(note, "id")): note for note in children(root, kind)}
            links[kind] = links_of(self.archive, self._part_of(f"{kind}s"))
        for reference in self.references:
            if reference in notes:
                self.links = links[reference[0]]
                found += self._read(notes.pop(reference)).as_notes(self.numbers[reference])
        for name in sorted(self.unread):
            self.archive.source.warn("contents", UNREAD[name])
        return found

    def _part_of(self, kind: str) -> str:
        return linked(self.links, kind) or f"word/{kind}.xml"

    def _read(self, root: Node) -> Story:
        opened = []
        for sign in root.iter("{*}fldChar"):
            if (kind := attribute(sign, "fldCharType")) == "begin":
                opened.append(sign)
            elif kind == "end":
                del opened[-1:]
        # A field that never ends would make all that follows its instruction.
        self.story, self.fields, self.unclosed, self.run_in = Story(), [], set(opened), None
        walk(root, self._visit)
        return self.story

    def _visit(self, node: Node) -> Iterable[Node]:
        match name := name_of(node):
            case "p":
                return self._paragraph(node)
            case "r":
                return self._run(node)
            case "tbl":
                return self._table(node)
            case "tr" if self.story.tables:
                return self._row(node)
            case "tc" if self.story.tables:
                return self._cell(node)
            case "hyperlink":
                return self._hyperlink(node)
            case _ if name in WRAPPERS:  # even within an instruction, since it may end in one
                return node
            case "AlternateContent":
                return chosen_branch(node)
            case "fldChar":
                self._field_sign(node)
            case "instrText" if self.fields:
                field = self.fields[-1]
                field.instruction = (field.instruction + (node.text or ""))[:LONGEST_INSTRUCTION]
            case "fldSimple":
                return self._simple_field(node)
            case _ if name not in UNSEEN and not name.endswith("Pr") and self._is_shown():
                return self._content(name, node)
        return ()

    def _content(self, name: str, node: Node) -> Iterable[Node]:
        """Add what a visible node shows, or return the nodes in it that may show something."""
        match name:
            case "t":
                self._add(in_font(node.text or "", self.look.font))
            case "sym":
                self._add(symbol(_hexadecimal(attribute(node, "char")), attribute(node, "font")))
            case _ if name in CHARACTERS:
                self.story.add(CHARACTERS[name])
            case "footnoteReference" | "endnoteReference":
                key = name.removesuffix("Reference"), attribute(node, "id")
                self.references.append(key)
                self.story.mark_note(self.numbers.setdefault(key, len(self.numbers) + 1))
                if attribute(node, "customMarkFollows") in TRUE:
                    self.look = self.look._replace(is_mark=True)
            case "oMath" | "oMathPara":
                if not self.styles.look(self.paragraph, {}).is_hidden:
                    self.story.add(omml_text(node), "math" if name == "oMath" else "display")
            case "txbxContent":
                return self._text_box(node)
            case "textpath":  # WordArt
                self.story.add_aside([Element("paragraph", node.get("string", ""))])
            case "relIds":
                texts = diagram_texts(self.archive, self.links, node)
                self.story.add_aside([Element("paragraph", text) for text in texts])
            case _ if name in UNREAD:
                self.unread.add(name)
            case _ if not _is_hidden_shape(name, node):
                return node
        return ()

    def _is_shown(self) -> bool:
        if self.fields and (
            self.fields[-1].is_within_instruction or not self.fields[-1].shows_result
        ):
            return False
        return not (self.look.is_hidden or self.look.is_struck)

    def _add(self, text: str) -> None:
        field = self.fields[-1].name if self.fields else ""
        is_mark = self.look.is_mark or (field == "NOTEREF" and self.look.setting == "raised")
        if not (is_mark and 0 < len(text.strip()) <= LONGEST_MARK):
            address = self.address or (address_in(self.fields[-1].instruction) if field else "")
            style = style_of(
                is_bold=self.look.is_bold, is_italic=self.look.is_italic, address=address
            )
            self.story.add(text, self.look.setting, style)
            self.is_contents |= bool(self.fields) and self.fields[0].name == "TOC"

    def _paragraph(self, node: Node) -> Iterator[Node]:
        holder, outer = find(node, "pPr"), self.paragraph
        self.paragraph = own = properties_of(holder)
        yield from node
        self.paragraph = outer
        # Without its mark, a paragraph runs on into the next one. So does a drop cap.
        mark = properties_of(find(holder, "rPr"))
        if "del" in mark or "moveFrom" in mark or "dropCap" in own:
            return
        if self.styles.look(own, mark).is_hidden:
            if self.story.has_text:
                self.run_in = self.run_in or (self.styles.role(own), *self.numbering.marker(own))
                self.story.add(" ")
            return
        role, marker, depth = self.run_in or (self.styles.role(own), *self.numbering.marker(own))
        self.story.end_paragraph(Role("contents") if self.is_contents else role, marker, depth)
        self.run_in, self.is_contents = None, False

    def _run(self, node: Node) -> Iterator[Node]:
        outer = self.look
        self.look = self.styles.look(self.paragraph, properties_of(find(node, "rPr")))
        yield from node
        self.look = outer

    def _hyperlink(self, node: Node) -> Iterator[Node]:
        outer, link = self.address, self.links.get(attribute(node, "id"))
        anchor = attribute(node, "anchor")
        self.address = f"{link.target}{'#' * bool(anchor)}{anchor}" if link else ""
        yield from node
        self.address = outer

    def _field_sign(self, sign: Node) -> None:
        kind = attribute(sign, "fldCharType")
        if kind == "begin" and sign not in self.unclosed:
            if self._is_shown():
                self.story.add(_form_value(find(sign, "ffData")))
            outer = self.fields[-1] if self.fields else _Field(shows_result=True)
            is_within = outer.is_within_instruction or not outer.shows_result
            self.fields.append(_Field(is_within_instruction=is_within))
        elif kind == "separate" and self.fields:
            self.fields[-1].shows_result = True
        elif kind == "end" and self.fields:
            field = self.fields.pop()
            if not field.shows_result and self._is_shown():
                self.story.add(symbol_in(field.instruction), self.look.setting)

    def _simple_field(self, node: Node) -> Iterator[Node]:
        if self._is_shown():
            depth = len(self.fields)
            instruction = attribute(node, "instr")[:LONGEST_INSTRUCTION]
            self.fields.append(_Field(instruction, shows_result=True))
            yield from node
            del self.fields[depth:]

    def _text_box(self, node: Node) -> Iterator[Node]:
        outer = self.story, self.look, self.run_in
        self.story, self.look, self.run_in = Story(), Look(), None
        yield from node
        blocks = self.story.finish()
        self.story, self.look, self.run_in = outer
        self.story.add_aside(blocks)

    def _table(self, node: Node) -> Iterator[Node]:
        self._end_run_on()
        self.story.open_table()
        yield from node
        self.story.close_table()

    def _row(self, node: Node) -> Iterator[Node]:
        settings = find(node, "trPr")
        if find(settings, "del") is None and not is_on(find(settings, "hidden")):
            if skipped := integer(attribute(find(settings, "gridBefore"))):
                self.story.end_cell(skipped)
            yield from node
            self.story.end_row(is_on(find(settings, "tblHeader")))

    def _cell(self, node: Node) -> Iterator[Node]:
        settings = find(node, "tcPr")
        if find(settings, "cellDel") is None:
            merge = find(settings, "vMerge")
            if merge is None or attribute(merge) == "restart":
                yield from node
                self._end_run_on()
            self.story.end_cell(integer(attribute(find(settings, "gridSpan"))))

    def _end_run_on(self) -> None:
        """End a paragraph that has no mark, since none runs into a table or out of a cell."""
        self.story.end_paragraph(*self.run_in or (Role(), "", 0))
        self.run_in = None


def _is_hidden_shape(name: str, node: Node) -> bool:
    if name in ("anchor", "inline", "wsp"):
        return attribute(find(node, "cNvPr" if name == "wsp" else "docPr"), "hidden") in TRUE
    return "visibility:hidden" in node.get("style", "")


def _form_value(form: Node | None) -> str:
    """Return what a form's check box or drop-down list shows, since it stores no result."""
    if (box := find(form, "checkBox")) is not None:
        state = find(box, "checked")
        return "☒" if is_on(find(box, "default") if state is None else state) else "☐"
    choices = find(form, "ddList")
    entries = dict(enumerate(map(attribute, children(choices, "listEntry"))))
    return entries.get(integer(attribute(find(choices, "result"))), "")


def _hexadecimal(digits: str) -> int:
    try:
        return int(digits, 16)
    except ValueError:
        return 0

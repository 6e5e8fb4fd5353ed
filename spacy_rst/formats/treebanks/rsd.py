""".rsd, GUM's discourse dependencies: one EDU a line, in ten columns."""

import re

from spacy.tokens import Doc

from ..source import Source
from .annotated import Tokens
from .links import NUMBER, Edge, Link, links_of, read_annotations, roots_of
from .segments import Segment, segments_of
from .units import assemble, note_unread

ID, TEXT, ORDER, FEATURES, HEAD, RELATION, EDGES, SIGNALS = 0, 1, 2, 5, 6, 7, 8, 9
COLUMNS = 10
QUOTED = re.compile(r'"(?:[^"]|"")*"')


def read(source: Source) -> list[Doc]:
    rows, places = _rows(source)
    links = {name: _link(row, places[name]) for name, row in rows.items()}
    texts = [row[TEXT] for row in rows.values()]
    if _from_spreadsheet(texts):
        texts = [text[1:-1].replace('""', '"') if '"' in text else text for text in texts]
    segments = [Segment(text) for text in texts]
    doc = assemble(segments, roots_of(links, segments, source), source)
    filled = {name: links[name] for name, text in zip(links, texts, strict=True) if text.strip()}
    read_annotations(filled, Tokens.between_spaces(doc), source)
    if any(row[FEATURES] not in ("", "_") for row in rows.values()):
        note_unread(doc, "EDU features")
    return [doc]


def write(doc: Doc) -> bytes:
    texts = [segment.one_line() for segment in segments_of(doc)]
    if _from_spreadsheet(texts):  # only by its looks, so it needs quoting to read back the same
        texts = ['"' + text.replace('"', '""') + '"' for text in texts]
    lines = []
    for number, (link, text) in enumerate(
        zip(links_of(Tokens.between_spaces(doc)), texts, strict=True), 1
    ):
        edges = "|".join(map(":".join, link.edges)) or "_"
        cells = str(number), text, link.order, *"___", link.head, link.label, edges, link.signals
        lines.append("\t".join(cells) + "\n")
    return "".join(lines).encode()


def _link(row: list[str], place: str) -> Link:
    # A spreadsheet may quote a cell for its commas or semicolons.
    edges, signals = (cell.strip('"') or "_" for cell in [*row, "", ""][EDGES : SIGNALS + 1])
    link = Link(row[HEAD], row[RELATION], row[ORDER], signals, place=place)
    for edge in edges.split("|") if edges != "_" else ():
        link.edges.append(Edge(*edge.split(":", 4)))
    return link


def _from_spreadsheet(texts: list[str]) -> bool:
    """A spreadsheet wraps each cell that holds a quotation mark in more, and doubles that one."""
    with_marks = [text for text in texts if '"' in text]
    return all(map(QUOTED.fullmatch, with_marks)) and any('""' in t[1:-1] for t in with_marks)


def _rows(source: Source) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The cells and the place of each EDU, by id."""
    rows: dict[str, list[str]] = {}
    places: dict[str, str] = {}
    for line_place, line in source.lines():
        if line.startswith("#"):
            continue
        row = [cell.strip() for cell in line.split("\t")]
        if len(row) <= RELATION or any(row[COLUMNS:]):
            raise source.error(
                line_place, f"expected {COLUMNS} tab-separated columns, found {len(row)}."
            )
        for column, kind in ((ID, "id"), (HEAD, "head")):
            if not NUMBER.fullmatch(row[column]):
                raise source.error(line_place, f"the {kind} {row[column]!r} is not a number.")
            row[column] = str(int(row[column]))
        name, place = row[ID], f"{line_place}, EDU {row[ID]}"
        if name == "0":
            raise source.error(place, "ids count from 1, because the head 0 marks a root.")
        if name in rows:
            raise source.error(place, f"duplicate id, first used at {places[name]}.")
        rows[name], places[name] = row, place
    return dict(sorted(rows.items(), key=lambda item: int(item[0]))), places

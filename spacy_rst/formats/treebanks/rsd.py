"""The .rsd format of GUM's discourse dependencies, with a line of ten columns for each EDU."""

import re

from spacy.tokens import Doc

from ..source import Source
from .annotated import Tokens, read_connectives
from .links import NUMBER, Edge, Link, links_of, read_annotations, roots_of
from .segments import Segment, segments_of
from .spacing import has_no_words
from .units import assemble, note_unread

ID, TEXT, ORDER, FEATURES, HEAD, RELATION, EDGES, SIGNALS = 0, 1, 2, 5, 6, 7, 8, 9
COLUMNS = 10
QUOTED = re.compile(r'"(?:[^"]|"")*"')


def read(source: Source) -> list[Doc]:
    """Read an .rsd file as one Doc, with its tree, signals and secondary edges.

    Raises RstError if a line is malformed, or if the heads form no trees.
    """
    rows, places = _rows(source)
    links = {name: _link(row, places[name]) for name, row in rows.items()}
    texts = [row[TEXT] for row in rows.values()]
    if _are_quoted(texts):
        texts = [text[1:-1].replace('""', '"') if '"' in text else text for text in texts]
    segments = [Segment(text) for text in texts]
    doc = assemble(segments, roots_of(links, segments, source), source)
    filled = {name: links[name] for name, text in zip(links, texts, strict=True) if text.strip()}
    read_annotations(filled, Tokens.between_spaces(doc), source)
    if not has_no_words(doc):
        read_connectives(doc)
    if any(row[FEATURES] not in ("", "_") for row in rows.values()):
        note_unread(doc, "EDU features")
    return [doc]


def write(doc: Doc) -> bytes:
    """Return a Doc as an .rsd file. Raises RstError if it has text but no EDUs."""
    texts = [segment.one_line() for segment in segments_of(doc)]
    if _are_quoted(texts):  # the reader would unquote these texts, so quote them
        texts = ['"' + text.replace('"', '""') + '"' for text in texts]
    lines, links = [], links_of(Tokens.between_spaces(doc))
    for number, (link, text) in enumerate(zip(links, texts, strict=True), 1):
        edges = "|".join(map(":".join, link.edges)) or "_"
        cells = str(number), text, link.order, *"___", link.head, link.label, edges, link.signals
        lines.append("\t".join(cells) + "\n")
    return "".join(lines).encode()


def _link(row: list[str], place: str) -> Link:
    # A spreadsheet may quote a cell for its commas or semicolons.
    edges, signals = (cell.strip('"') or "_" for cell in [*row, "", ""][EDGES : SIGNALS + 1])
    secondary = [Edge(*edge.split(":", 4)) for edge in edges.split("|")] if edges != "_" else []
    return Link(row[HEAD], row[RELATION], row[ORDER], signals, secondary, place)


def _are_quoted(texts: list[str]) -> bool:
    """Tell whether the texts look as if a spreadsheet had saved them.

    A spreadsheet puts quotes around each cell that holds a quotation mark, and doubles that mark.
    """
    with_marks = [text for text in texts if '"' in text]
    return all(map(QUOTED.fullmatch, with_marks)) and any('""' in t[1:-1] for t in with_marks)


def _rows(source: Source) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Return the cells of each EDU, sorted by id, and the place of each. Both are keyed by id."""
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

""".rsd, GUM's discourse dependencies: one EDU a line, in ten columns."""

import re
from collections import defaultdict

from spacy.tokens import Doc

from ..annotations import get_tree
from ..tree.dependencies import ROOT, Dependency, dependencies
from .inventory import written_name
from .segments import Segment, segments_of
from .source import Source
from .units import Unit, assemble, check_parents, note_unread

ID, TEXT, ORDER, HEAD, RELATION = 0, 1, 2, 6, 7
UNREAD = {5: "EDU features", 8: "secondary edges", 9: "signals"}
COLUMNS = 10
NUMBER = re.compile(r"\d{1,18}")
QUOTED = re.compile(r'"(?:[^"]|"")*"')


def read(source: Source) -> list[Doc]:
    rows, places = _rows(source)
    heads = {name: None if row[HEAD] == "0" else row[HEAD] for name, row in rows.items()}
    check_parents(heads, places, source)
    wholes = {name: Unit(places[name]) for name in rows}  # an EDU with all that depends on it
    levels: dict[str, dict[int, list[Unit]]] = {name: defaultdict(list) for name in rows}
    for name, head in heads.items():
        if head:
            whole, label, order = wholes[name], rows[name][RELATION], rows[name][ORDER]
            whole.role = "nucleus" if label.endswith("_m") else "satellite"
            whole.relation = label[:-2] if label.endswith(("_m", "_r")) else label
            if whole.relation in ("", "_"):
                raise source.error(places[name], "it has a head but no relation.")
            levels[head][int(order) if NUMBER.fullmatch(order) else 0].append(whole)
    texts = [row[TEXT] for row in rows.values()]
    if _from_spreadsheet(texts):
        texts = [text[1:-1].replace('""', '"') if '"' in text else text for text in texts]
    segments = [Segment(text) for text in texts]
    for name, segment in zip(rows, segments, strict=True):
        unit = Unit(places[name], segment=segment)
        for _, dependents in sorted(levels[name].items()):
            nuclei = (other.relation for other in dependents if other.role == "nucleus")
            unit.relation = next(nuclei, unit.relation)
            unit = Unit(places[name], children=[unit, *dependents])
        wholes[name].children.append(unit)
    doc = assemble(segments, [wholes[name] for name in rows if not heads[name]], source)
    for column, thing in UNREAD.items():
        if any(row[column : column + 1] not in ([], [""], ["_"]) for row in rows.values()):
            note_unread(doc, thing)
    return [doc]


def write(doc: Doc) -> bytes:
    texts = [segment.one_line() for segment in segments_of(doc)]
    if _from_spreadsheet(texts):  # only by its looks, so it needs quoting to read back the same
        texts = ['"' + text.replace('"', '""') + '"' for text in texts]
    unattached = [Dependency(number, "") for number in range(1, len(texts) + 1)]
    lines = []
    rows = dependencies(doc) if get_tree(doc) else unattached
    for row, text in zip(rows, texts, strict=True):
        name = " ".join(written_name(row.relation).split())
        label = f"{name}_{'m' if row.multinuclear else 'r'}" if row.head else ROOT
        cells = row.id, text, row.order, "_", "_", "_", row.head, label, "_", "_"
        lines.append("\t".join(map(str, cells)) + "\n")
    return "".join(lines).encode()


def dropped(doc: Doc) -> list[str]:
    """A head's own relation has no column, so it is read as that of the next nucleus."""
    root = get_tree(doc)
    for node in root.walk() if root else ():
        labels = [child.relation for child in node.children if child.role == "nucleus"]
        if len(set(labels[:2])) > 1:
            return ["the label of the first of several nuclei where theirs differ"]
    return []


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

"""Finding a CSV file's header and delimiter, below any title, blank rows or `sep=` line."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..source import Source

DELIMITERS = ",;\t|"
DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t ]*$', re.IGNORECASE)  # a first line for Excel
HEAD_LINES, HEAD_CHARACTERS = 50, 100_000  # how far down the header is looked for


class Header(NamedTuple):
    """A row, read as the names of the columns.

    start, end: the indexes of its first line, and of the line after it.
    is_spaced: whether a space follows its delimiters.
    """

    names: list[str]
    delimiter: str
    start: int
    end: int
    is_spaced: bool


def read_header(
    source: Source, lines: Iterator[str], text_field: str, id_field: str
) -> tuple[Header, list[str]]:
    """Take the first of a file's lines. Return the header, and the lines taken that are below it.

    text_field, id_field: the headings of the text and the id, which match in any case.
    Raises RstError if no header has the text's column, or if it repeats a name.
    """
    head, size = [], 0
    for line in lines:
        head.append(line.lstrip("\ufeff"))
        size += len(line)
        if len(head) == HEAD_LINES or size > HEAD_CHARACTERS:
            break
    rows = list(_rows(head, source, text_field, id_field))
    # A lone cell comes last, since a title can be the word "Text".
    found = sorted(_likely(rows, text_field, id_field), key=_is_narrow)
    header = found[0] if found else min(rows, key=_is_narrow, default=Header([], ",", 0, 0, False))
    place = f"row {header.start + 1}"
    source.checked("".join(head[header.start : header.end]), header.start + 1)
    if not found:
        names = ", ".join(header.names)[:200] or "blank"
        raise source.error(
            place,
            f"no column is headed {text_field!r}; they are {names}. Name the text's column with "
            "--text-field, or delete what stands above the header.",
        )
    if twice := [name for name, uses in Counter(header.names).items() if name and uses > 1]:
        raise source.error(place, f"several columns are headed {twice[0]!r}. Rename one.")
    if id_field not in (*header.names, "id"):
        source.warn(place, f"no column is headed {id_field!r}, so the rows are numbered.")
    return header, head[header.end :]


def split_row(lines: Iterable[str], delimiter: str) -> tuple[list[str], int]:
    """Return the cells of the first row, and its number of lines. Raises csv.Error if it is bad."""
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    return next(reader, []), reader.line_num


def filled(cells: list[str]) -> int:
    """Return the number of cells that are not blank."""
    return sum(bool(cell.strip()) for cell in cells)


def _rows(head: list[str], source: Source, text_field: str, id_field: str) -> Iterator[Header]:
    """Yield each row, split by the delimiter that gives it the text's heading and most cells."""
    fields = {name.strip().casefold(): name for name in (id_field, text_field)}
    declared = DECLARED_DELIMITER.match(head[0]) if head else None
    delimiters = (
        declared[1] if declared else "\t" * (".tsv" in source.path.name.lower()) + DELIMITERS
    )
    start = 1 if declared else 0
    while start < len(head):
        readings = []
        for delimiter in delimiters:
            with suppress(csv.Error):
                cells, length = split_row(head[start:], delimiter)
                names = [fields.get(cell.strip().casefold(), cell.strip()) for cell in cells]
                is_spaced = f"{delimiter} " in head[start]
                readings.append(Header(names, delimiter, start, start + length, is_spaced))
        best = max(readings, key=lambda r: (text_field in r.names, len(r.names)), default=None)
        if best:
            yield best
        start = best.end if best else start + 1


def _likely(rows: list[Header], text_field: str, id_field: str) -> Iterator[Header]:
    """Yield the rows that have the text's heading, but for rows of data that happen to say "text".

    So a row must also have the id's heading, or be wider than all above it, or be set apart from
    them by a blank row. Below a lone "text", which may head a single column, the id is needed.
    """
    is_blank = {row.start: not filled(row.names) for row in rows}
    widest, needs_id = 0, False
    for row in rows:
        is_set_apart = is_blank.get(row.start - 1) and not is_blank.get(row.end, True)
        stands_out = widest < max(2, filled(row.names)) or is_set_apart
        if text_field in row.names and (id_field in row.names or (stands_out and not needs_id)):
            needs_id = True
            yield row
        widest = max(widest, filled(row.names))


def _is_narrow(row: Header) -> bool:
    return filled(row.names) < 2

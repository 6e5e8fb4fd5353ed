"""Reading .csv and .tsv input, which has a header and then a text with other fields in each row."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, count
from typing import TextIO

from ...errors import RstError
from ..jsonl import Records, bounded_lines
from ..source import Source
from .csv_header import Header, filled, read_header, split_row

CSV_SUFFIXES = (".csv", ".tsv")  # not found in folders, where they often hold a corpus's metadata
MAX_ROW = 10_000_000  # characters


def csv_records(source: Source, stream: TextIO, text_field: str, id_field: str) -> Records:
    """Yield each row below the header that is not blank as a dict, by the names in the header.

    A place counts rows from the top of the file. A number counts them from the header, so that a
    title above it changes no id. A row that cannot be read gives an RstError as its value.

    text_field, id_field: the headings of the text and the id, which match in any case.
    Raises RstError if no header has the text's column, or if it repeats a name.
    """
    csv.field_size_limit(max(MAX_ROW, csv.field_size_limit()))
    lines = bounded_lines(stream, MAX_ROW)
    header, below = read_header(source, lines, text_field, id_field)
    rows = _Rows(chain(below, lines), header, source)
    for number in count(2):
        place = f"row {header.start + number}"
        try:
            if (cells := rows.read(place)) is None:
                return
            if filled(cells) and not _repeats(header, cells):
                record = {name: c for name, c in zip(header.names, cells, strict=False) if name}
                yield place, number, record | {id_field: record.get(id_field, "").strip() or None}
        except RstError as problem:
            yield place, number, problem


def _repeats(header: Header, cells: list[str]) -> bool:
    """Tell whether a row is the header again, as in exports that were joined into one file."""
    return filled(header.names) > 1 and all(
        cell.strip('\ufeff" ').casefold() == name.casefold()
        for name, cell in zip(header.names, cells, strict=False)
    )


class _Rows:
    """Splits the lines below a header into rows, so that a stray quote costs only its own row."""

    def __init__(self, lines: Iterator[str], header: Header, source: Source) -> None:
        self._lines, self._source, self._delimiter = lines, source, header.delimiter
        self._width = len(header.names)
        self._named = max(number for number, name in enumerate(header.names, 1) if name)
        # A comma of prose has a space after it, and one between cells usually has none.
        no_space = "" if header.is_spaced or header.delimiter == "\t" else "(?! )"
        self._between_cells = re.compile(re.escape(header.delimiter) + no_space)
        self._given_back: deque[str] = deque()
        self._line_number = header.end + 1
        self._broken_row: str | None = None  # its place, until a line looks like a row again
        self._has_warned = False

    def read(self, place: str) -> list[str] | None:
        """Return the next row's cells, or None at the end. Raises RstError if it is malformed."""
        lines: list[str] = []
        try:
            cells, fault = split_row(self._next_lines(lines), self._delimiter)[0], ""
        except csv.Error as error:
            cells, fault = [], str(error)
        if not lines:
            return None
        is_merged = not fault and self._are_rows(lines)
        is_misfit = not fault and len(lines) > 1 and not self._fits(cells)
        if is_misfit or (is_merged and self._delimiter == "\t"):  # prose has no tabs
            fault = "one opens a cell that would take in other rows"
        if fault:
            self._given_back.extendleft(reversed(lines[1:]))
            del lines[1:]
        first, self._line_number = self._line_number, self._line_number + len(lines)
        if len(lines[0]) > MAX_ROW:
            raise self._source.error(place, f"it is longer than {MAX_ROW:,} characters.")
        self._source.checked("".join(lines), first)
        if fault:
            return self._with_stray_quote(lines[0], place, fault)
        if is_merged:
            self._source.warn(
                place,
                f"a quote joins lines {first} to {self._line_number - 1} into one row, though they "
                'look like several. If it is a stray one, write it twice, as "", in a quoted cell.',
            )
        if filled(cells):
            self._check(cells, lines, place)
        return cells

    def _next_lines(self, taken: list[str]) -> Iterator[str]:
        """Yield the lines that one row may take up, and add each to `taken`.

        Of lines that were given back, only the last can open a cell of several lines, since any
        other would have ended the cell that took them. That keeps the time linear.
        """
        size, is_alone = 0, len(self._given_back) > 1
        while size <= MAX_ROW and not (is_alone and taken):
            line = self._given_back.popleft() if self._given_back else next(self._lines, None)
            if line is None:
                return
            taken.append(line)
            size += len(line)
            if size <= MAX_ROW:
                yield line

    def _with_stray_quote(self, line: str, place: str, fault: str) -> list[str]:
        """Return a line's cells with its quotes as text, which is how many programs write TSV."""
        cells = line.rstrip("\n").split("\t")
        if self._delimiter != "\t" or not self._fits(cells):
            self._broken_row = place
            cause = f'the quotes do not pair up ({fault}). Within a quoted cell, write " twice.'
            raise self._source.error(place, cause)
        if not self._has_warned:
            self._source.warn(place, "a stray quote is read as text, here and in any later row.")
        self._has_warned = True
        return cells

    def _check(self, cells: list[str], lines: list[str], place: str) -> None:
        if self._broken_row and not self._is_row("".join(lines)):
            raise self._source.error(place, f"it seems to be the rest of {self._broken_row}.")
        self._broken_row = None
        if not self._fits(cells):
            remedy = (
                "Add the cells that it lacks, or put double quotes around a text with line breaks."
                if len(cells) < self._named
                else f"Put double quotes around a text that holds {self._delimiter!r} or a line "
                "break."
            )
            raise self._source.error(
                place, f"it has {len(cells)} cells and the header {self._width}. {remedy}"
            )

    def _fits(self, cells: list[str]) -> bool:
        return len(cells) >= self._named and not filled(cells[self._width :])

    def _is_row(self, line: str) -> bool:
        return len(self._between_cells.findall(line)) >= self._named - 1

    def _are_rows(self, lines: list[str]) -> bool:
        """Tell whether most of the lines that one row took up look like rows of their own."""
        if len(lines) < 2 or self._named < 2:
            return False
        votes = [self._is_row(line) for line in lines if line.strip()]
        return 2 * sum(votes) > len(votes)

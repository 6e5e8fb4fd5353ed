"""Writing CSV whose text a spreadsheet will not run as a formula."""

import codecs
import csv
import io
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain

Row = Iterable[object]

# Some spreadsheets trim a cell first, and East Asian ones also compute after a full-width sign. A
# negative number is no formula.
FORMULA = re.compile(r"[\t\r\n]|(?!-[0-9]+([.,][0-9]+)?\Z)[\s\0]*[-=+@－＝＋＠]")
LONGEST_CELL = 32_767  # Excel spills the rest into rows of its own, where it could be a formula


def csv_lines(rows: Iterable[Row]) -> Iterator[bytes]:
    """Yield each row as a line of CSV in UTF-8.

    Text that would start a formula gets an apostrophe in front. None gives an empty cell, and a
    list or a dict is written as JSON. Text too long for a cell of Excel is cut, with one warning.
    """
    cut_cells = first_cut_row = 0
    for number, row in enumerate(rows, 1):
        whole = list(map(_as_text, row))
        cells = list(map(_shortened, whole))
        if cells != whole:
            cut_cells += sum(cell != text for cell, text in zip(cells, whole, strict=True))
            first_cut_row = first_cut_row or number
        line = io.StringIO()
        csv.writer(line).writerow(cells)
        yield line.getvalue().encode()
    if cut_cells:
        warnings.warn(
            f"Cells that were cut to the {LONGEST_CELL:,} characters that a spreadsheet holds: "
            f"{cut_cells:,}, the first in row {first_cut_row}. They end in …, and JSON or JSONL "
            "output holds them whole.",
            stacklevel=2,
        )


def csv_file(rows: Iterable[Row]) -> Iterator[bytes]:
    """Yield a CSV file, after the byte order mark without which Excel would not read UTF-8."""
    return chain([codecs.BOM_UTF8], csv_lines(rows))


def _as_text(cell: object) -> str:
    if isinstance(cell, list | tuple | dict):
        return json.dumps(cell, ensure_ascii=False)
    if isinstance(cell, str) and FORMULA.match(cell):
        return f"'{cell}"
    return "" if cell is None else str(cell)


def _shortened(text: str) -> str:
    units = text.encode("utf-16-le")  # Excel counts an emoji as two characters
    if len(units) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - 1)].decode("utf-16-le", "ignore") + "…"

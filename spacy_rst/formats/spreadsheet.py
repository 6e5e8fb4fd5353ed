"""Writing CSV whose text a spreadsheet will not run as a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from .output import write_whole

Row = Iterable[object]

# Some spreadsheets trim a cell first, and East Asian ones also compute after a full-width sign.
FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")
LONGEST_CELL = 32_767  # Excel spills the rest into rows of its own, where it could be a formula


def csv_lines(rows: Iterable[Row]) -> Iterator[str]:
    """Yield each row as a line of CSV.

    Text that would start a formula gets an apostrophe in front, and text too long for a cell of
    Excel is cut. None gives an empty cell.
    """
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(_as_text, row))
        yield line.getvalue()


def write_csv(path: Path, rows: Iterable[Row]) -> None:
    """Write rows, of which the first is the header, to a CSV file.

    The file starts with a byte order mark, without which Excel would not read it as UTF-8.
    """
    write_whole(path, chain([codecs.BOM_UTF8], map(str.encode, csv_lines(rows))))


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = f"'{cell}" if FORMULA.match(cell) else cell
    return text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - 1] + "…"

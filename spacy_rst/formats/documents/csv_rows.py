"""Reading .csv and .tsv input, which has a header and then a text with other fields in each row."""

import csv
from collections import Counter
from itertools import count
from typing import TextIO

from ...errors import RstError
from ..jsonl import MAX_LINE, Records
from ..source import Source

CSV_SUFFIXES = (".csv", ".tsv")  # not found in folders, where they often hold a corpus's metadata
DELIMITERS = ",;\t|"


def csv_records(source: Source, stream: TextIO, text_field: str, id_field: str) -> Records:
    """Yield each row that is not blank as a dict, by the names in the header.

    Rows are numbered as in a spreadsheet. The delimiter is the one by which the header has the
    text's column. A row that cannot be read gives an RstError as its value.

    text_field, id_field: the headings of the text and the id, which match in any case.
    Raises RstError if the header lacks the text's column or repeats a name.
    """
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    first = source.checked(stream.readline(MAX_LINE))
    fields = {name.strip().casefold(): name for name in (id_field, text_field)}
    headers = {
        delimiter: [
            fields.get(cell.strip().casefold(), cell.strip())
            for cell in next(csv.reader([first], delimiter=delimiter, skipinitialspace=True))
        ]
        for delimiter in DELIMITERS
    }
    delimiter = max(headers, key=lambda key: (text_field in headers[key], len(headers[key])))
    _check_header(header := headers[delimiter], text_field, source)
    if id_field not in (*header, "id"):
        source.warn("row 1", f"no column is headed {id_field!r}, so the rows are numbered.")
    rows = csv.reader(stream, delimiter=delimiter, strict=True, skipinitialspace=True)
    for number in count(2):
        line = rows.line_num + 2
        try:
            if (cells := next(rows, None)) is None:
                return
            source.checked("".join(cells), line)
            if not any(map(str.strip, cells)):
                continue
            if len(cells) < len(header) or any(map(str.strip, cells[len(header) :])):
                raise source.error(
                    f"row {number}",
                    f"it has {len(cells)} cells and the header {len(header)}. Put double quotes "
                    f"around a text that holds {delimiter!r} or a line break.",
                )
            record = {name: cell for name, cell in zip(header, cells, strict=False) if name}
            yield "row", number, record | {id_field: record.get(id_field, "").strip() or None}
        except csv.Error as error:
            cause = f'the quotes do not pair up ({error}). Within a quoted cell, write " twice.'
            yield "row", number, source.error(f"row {number}", cause)
        except RstError as problem:
            yield "row", number, problem


def _check_header(header: list[str], text_field: str, source: Source) -> None:
    if text_field not in header:
        raise source.error(
            "row 1",
            f"no column is headed {text_field!r}; they are {', '.join(header)[:200] or 'blank'}. "
            "Put the header in the first row, and name the text's column with --text-field.",
        )
    if twice := [name for name, uses in Counter(header).items() if name and uses > 1]:
        raise source.error("row 1", f"several columns are headed {twice[0]!r}. Rename one.")

"""The options and the output that `relations`, `chunks` and `summarize` share."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

import typer
from spacy.tokens import Doc, Span

from ..batch.output_file import OutputFile
from ..batch.parsed import ParsedDocs
from ..doc.annotations import META, get_meta
from ..doc.record import Json
from ..errors import RstError
from ..formats.jsonl import json_line
from ..formats.output import print_bytes
from ..formats.spreadsheet import Row, csv_file, csv_lines
from .options import format_option, output_option

FORMATS = ("csv", "jsonl")
SIZES: dict[str, Callable[[Span], float]] = {
    "characters": lambda span: span.end_char - span.start_char,
    "tokens": len,
}

TableFile = Annotated[
    Path | None, output_option("A .csv or .jsonl file. Standard output if left out.")
]
TableFormat = Annotated[str | None, format_option("For standard output: csv or jsonl.")]
Unit = Annotated[str, typer.Option(help=f"What sizes count: {' or '.join(SIZES)}.")]


def size_in(unit: str) -> Callable[[Span], float]:
    """Return the function that measures a Span in this unit, or raise RstError if there is none."""
    if unit not in SIZES:
        raise RstError(f"Unknown unit {unit!r}. Choose from: {', '.join(SIZES)}.")
    return SIZES[unit]


@dataclass
class RowWriter:
    """Writes the rows that a command makes of each document, as CSV or JSONL.

    A row starts with its document's name. After the command's own columns come the pages, if there
    are any, and then the other fields of the record that the document came from.

    kind, force: as for `OutputFile`.
    columns: the names of the command's own columns, among which is "pages".
    output: the file, whose extension names the format, or None for standard output.
    format: the value of --format.
    default: the format for standard output if `format` is None.
    """

    kind: str
    columns: Sequence[str]
    output: Path | None
    format: str | None
    default: str
    force: bool

    def write(self, docs: ParsedDocs, rows_of: Callable[[str, Doc], Iterable[Row]]) -> None:
        """Check the output, and then write the rows. If all documents fail, nothing is written.

        rows_of: gives the cells of each row, for a document's name and Doc.
        Raises RstError if the format is unknown or contradicts the extension, or if the file must
        be kept.
        """
        format = self._checked_format()
        file = OutputFile(self.output, self.kind, self.force) if self.output else None
        if file:
            file.check(docs.inputs)
        remaining = iter(docs)
        first = list(islice(remaining, 1))
        if docs.failures.count and not first:
            return
        records = self._records(chain(first, remaining), rows_of)
        if format == "jsonl":
            chunks: Iterator[bytes] = map(json_line, records)
        else:
            chunks = (csv_file if file else csv_lines)(self._table(records))
        if file:
            file.write(chunks, lambda: docs.failures.count)
        else:
            print_bytes(chunks)

    def _checked_format(self) -> str:
        format = self.format or self.default
        if self.output:
            format = self.output.suffix[1:].lower()
            if format not in FORMATS or self.format not in (None, format):
                wanted = self.format if self.format in FORMATS else " or .".join(FORMATS)
                raise RstError(f"The table needs a name that ends in .{wanted}, not {self.output}.")
        if format not in FORMATS:
            raise RstError(f"Unknown format {format!r}. Choose from: {', '.join(FORMATS)}.")
        return format

    def _records(
        self, docs: Iterable[tuple[str, Doc]], rows_of: Callable[[str, Doc], Iterable[Row]]
    ) -> Iterator[Json]:
        for name, doc in docs:
            fields = _other_fields(doc, taken={"document", *self.columns})
            for row in rows_of(name, doc):
                cells = dict(zip(self.columns, row, strict=True))
                pages = {"pages": numbers} if (numbers := cells.pop("pages")) else {}
                yield {"document": name, **cells, **pages, **fields}

    def _table(self, records: Iterable[Json]) -> Iterator[Row]:
        """Yield a header with every field of any record, and then the rows, which wait on disk."""
        header = dict.fromkeys(name for name in ("document", *self.columns) if name != "pages")
        with TemporaryFile() as waiting:
            for record in records:
                header.update(dict.fromkeys(record))
                waiting.write(json_line(record))
            waiting.seek(0)
            yield header
            for record in map(json.loads, waiting):
                yield [record.get(name) for name in header]


def _other_fields(doc: Doc, taken: set[str]) -> Json:
    """Return a Doc's metadata but for its id, with "original_" before a name that is taken."""
    meta = {name: value for name, value in get_meta(doc).items() if META.is_notable({name: value})}
    fields: Json = {}
    for name, value in meta.items():
        free = name
        while free in taken or (free != name and free in meta):
            free = f"original_{free}"
        fields[free] = value
    return fields

"""`spacy-rst chunks` cuts documents into parts of a limited size."""

from collections.abc import Iterator
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..doc.headings import SEPARATOR, heading_paths
from ..doc.pages import get_pages
from ..errors import RstError
from ..extracts.chunks import chunks as chunks_of
from ..formats.spreadsheet import Row
from .options import Force, InputPaths, Parsing, with_parsing_options
from .rows import RowWriter, TableFile, TableFormat, Unit, size_in

COLUMNS = ("start", "end", "headings", "text", "pages")


@with_parsing_options
def chunks(
    inputs: InputPaths,
    *,
    limit: Annotated[int, typer.Option(min=1, help="The largest size of a chunk.")] = 1000,
    overlap: Annotated[
        int, typer.Option(min=0, help="How much of the chunk before it a chunk may repeat.")
    ] = 0,
    unit: Unit = "characters",
    output: TableFile = None,
    format: TableFormat = None,
    force: Force = False,
    parsing: Parsing,
) -> None:
    """Cut documents into chunks to index, as JSONL, each with its offsets, headings and pages."""
    if overlap >= limit:
        raise RstError(f"--overlap must be less than the limit of {limit}.")
    size, docs = size_in(unit), parsing.docs(inputs)

    def rows_of(name: str, doc: Doc) -> Iterator[Row]:
        spans = chunks_of(doc, limit, size=size, overlap=overlap, split_tokens=True)
        for chunk, path in zip(spans, heading_paths(spans), strict=True):
            headings = SEPARATOR.join(path)
            yield chunk.start_char, chunk.end_char, headings, chunk.text, get_pages(chunk)

    RowWriter("chunks", COLUMNS, output, format, "jsonl", force).write(docs, rows_of)
    docs.failures.exit_if_any()

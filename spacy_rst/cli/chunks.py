"""`spacy-rst chunks` cuts documents into parts of a limited size."""

from collections.abc import Iterator
from typing import Annotated

import typer

from ..doc.headings import SEPARATOR, heading_paths
from ..errors import RstError
from ..extracts.chunks import chunks as chunks_of
from ..formats.spreadsheet import Row
from .options import InputPaths, Parsing, with_parsing_options
from .rows import TableFile, TableFormat, Unit, size_in, write_rows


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
    parsing: Parsing,
) -> None:
    """Cut documents into chunks to index, as JSONL, each with its offsets and headings."""
    if overlap >= limit:
        raise RstError(f"--overlap must be less than the limit of {limit}.")
    size, docs = size_in(unit), parsing.docs(inputs, output)

    def rows() -> Iterator[Row]:
        for name, doc in docs:
            spans = chunks_of(doc, limit, size=size, overlap=overlap, split_tokens=True)
            for chunk, path in zip(spans, heading_paths(spans), strict=True):
                yield name, chunk.start_char, chunk.end_char, SEPARATOR.join(path), chunk.text

    write_rows(["document", "start", "end", "headings", "text"], rows(), output, format, "jsonl")
    docs.failures.exit_if_any()

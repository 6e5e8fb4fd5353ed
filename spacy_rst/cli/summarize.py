"""`spacy-rst summarize` extracts the most important sentences of each document."""

import warnings
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..doc.pages import get_pages
from ..extracts.summary import summarize as summary_of
from ..extracts.summary import summary_text
from ..formats.output import print_bytes
from ..text.display import printable
from .options import Force, InputPaths, Parsing, with_parsing_options
from .rows import RowWriter, TableFile, TableFormat, Unit, size_in


@with_parsing_options
def summarize(
    inputs: InputPaths,
    *,
    budget: Annotated[int, typer.Option(min=1, help="The largest size of a summary.")] = 60,
    unit: Unit = "tokens",
    clauses: Annotated[
        bool, typer.Option("--clauses", help="Take clauses instead of whole sentences.")
    ] = False,
    output: TableFile = None,
    format: TableFormat = None,
    force: Force = False,
    parsing: Parsing,
) -> None:
    """Summarize documents in their own sentences: a line each, or a table."""
    size, docs = size_in(unit), parsing.docs(inputs)

    def row_of(name: str, doc: Doc) -> tuple[str, list[int]]:
        spans = summary_of(doc, budget, size=size, clauses=clauses)
        if not spans:
            warnings.warn(f"{name}: no prose fits in {budget} {unit}.", stacklevel=1)
        return summary_text(spans), sorted({page for span in spans for page in get_pages(span)})

    if output or format:
        writer = RowWriter("summaries", ("summary", "pages"), output, format, "csv", force)
        writer.write(docs, lambda name, doc: [row_of(name, doc)])
    else:
        lines = (f"{name}: {row_of(name, doc)[0]}" for name, doc in docs)
        print_bytes(f"{printable(line)}\n".encode() for line in lines)
    docs.failures.exit_if_any()

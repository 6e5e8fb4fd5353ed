"""`spacy-rst summarize` extracts the most important sentences of each document."""

import warnings
from collections.abc import Iterator
from typing import Annotated

import typer

from ..extracts.summary import summarize as summary_of
from ..text.display import printable
from .options import InputPaths, Parsing, with_parsing_options
from .rows import TableFile, TableFormat, Unit, print_lines, size_in, write_rows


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
    parsing: Parsing,
) -> None:
    """Summarize documents in their own sentences: a line each, or a table."""
    size, docs = size_in(unit), parsing.docs(inputs, output)

    def rows() -> Iterator[tuple[str, str]]:
        for name, doc in docs:
            spans = summary_of(doc, budget, size=size, clauses=clauses)
            if not spans:
                warnings.warn(f"{name}: no prose fits in {budget} {unit}.", stacklevel=1)
            yield name, " ".join(word for span in spans for word in span.text.split())

    if output or format:
        write_rows(["document", "summary"], rows(), output, format, "csv")
    else:
        print_lines(f"{printable(f'{name}: {summary}')}\n" for name, summary in rows())
    docs.failures.exit_if_any()

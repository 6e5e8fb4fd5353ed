"""`spacy-rst relations` writes a table of the relations in texts or treebanks."""

import re
import warnings
from collections.abc import Iterator
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..errors import RstError
from ..extracts.relations import RelationRow, relation_rows
from ..formats.spreadsheet import Row
from .options import Force, InputPaths, Parsing, with_parsing_options
from .rows import RowWriter, TableFile, TableFormat


@with_parsing_options
def relations(
    inputs: InputPaths,
    *,
    relation: Annotated[
        str,
        typer.Option(
            metavar="PATTERN", help="Only relations whose name holds this regular expression."
        ),
    ] = "",
    output: TableFile = None,
    format: TableFormat = None,
    force: Force = False,
    parsing: Parsing,
) -> None:
    """List relations with their spans and connectives, as CSV. Texts are parsed first."""
    try:
        pattern = re.compile(relation, re.IGNORECASE)
    except re.error as error:
        raise RstError(
            f"--relation takes a regular expression, such as 'cause|result', not {relation!r}: "
            f"{error}."
        ) from error
    docs, names = parsing.docs(inputs), set()

    def rows_of(name: str, doc: Doc) -> Iterator[Row]:
        for row in relation_rows(doc):
            names.add(row.name)
            if pattern.search(row.name):
                yield row

    RowWriter("relations", RelationRow._fields, output, format, "csv", force).write(docs, rows_of)
    if names and not any(map(pattern.search, names)):
        known = ", ".join(sorted(names))
        warnings.warn(f"No relation matches {pattern.pattern!r}. There are: {known}.", stacklevel=1)
    docs.failures.exit_if_any()

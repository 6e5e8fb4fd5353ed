"""`spacy-rst view` writes one HTML page in which to explore trees."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..batch.inputs import is_viewer_page
from ..doc.annotations import EDUS
from ..errors import RstError
from ..formats.output import write_whole
from ..rendering.page import render_page
from .options import InputPaths, Parsing, with_parsing_options


@with_parsing_options
def view(
    input: InputPaths,
    output: Annotated[Path, typer.Argument(help="The .html file to write.")],
    *,
    parsing: Parsing,
) -> None:
    """Show trees in one self-contained HTML page. Texts are parsed first."""
    docs = replace(parsing.docs(input, output), is_ready=EDUS.get)
    # If a shell pattern matches two files, the second is taken for the output. It must survive.
    if output.suffix.lower() not in (".html", ".htm"):
        raise RstError(f"The page needs a name that ends in .html, not {output}.")
    may_be_input = any(path.suffix == output.suffix for path in input)
    if may_be_input and output.is_file() and not is_viewer_page(output):
        raise RstError(f"{output} is not a page of trees, and is not overwritten. Name another.")
    title = input[0].resolve().name if len(input) == 1 else output.stem
    if (named := list(docs)) or not docs.unreadable:
        page = render_page(named, title=title, unreadable=docs.unreadable, parsed_by=docs.parsed_by)
        write_whole(output, page.encode())
    docs.failures.exit_if_any()

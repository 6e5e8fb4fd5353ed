"""`spacy-rst view` writes one HTML page in which to explore trees."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..batch.output_file import OutputFile
from ..doc.annotations import EDUS
from ..errors import RstError
from ..rendering.page import render_page
from .options import Force, InputPaths, Parsing, with_parsing_options


@with_parsing_options
def view(
    input: InputPaths,
    output: Annotated[Path, typer.Argument(help="The .html file to write.")],
    *,
    force: Force = False,
    parsing: Parsing,
) -> None:
    """Show trees in one self-contained HTML page. Texts are parsed first."""
    if output.suffix.lower() not in (".html", ".htm"):
        raise RstError(f"The page needs a name that ends in .html, not {output}.")
    docs, file = replace(parsing.docs(input), is_ready=EDUS.get), OutputFile(output, "page", force)
    file.check(docs.inputs)
    title = input[0].resolve().name if len(input) == 1 else output.stem
    if (named := list(docs)) or not docs.unreadable:
        page = render_page(named, title=title, unreadable=docs.unreadable, parsed_by=docs.parsed_by)
        file.write([page.encode()], lambda: docs.unreadable)
    docs.failures.exit_if_any()

"""`spacy-rst view`: one HTML page to explore trees in."""

from pathlib import Path
from typing import Annotated

import typer

import spacy_rst

from ..annotations import get_meta
from ..errors import RstError
from ..rendering.page import render_page


def view(
    source: Annotated[Path, typer.Argument(help="A treebank file.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The page to write.")],
) -> None:
    """Write one self-contained HTML page that shows the trees."""
    if output.exists() and output.samefile(source):
        raise RstError(f"{output} is the input. Choose another output.")
    docs = [(get_meta(doc).get("id", source.stem), doc) for doc in spacy_rst.read(source)]
    output.write_text(render_page(docs, title=source.name), encoding="utf-8")

"""`spacy-rst parse`: texts in, trees out."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..formats.source import Source
from ..pipeline.loading import load
from ..rendering.terminal import draw_tree


def parse(
    inputs: Annotated[list[Path], typer.Argument(help="Text files, or - for standard input.")],
    model: Annotated[
        str, typer.Option("--model", "-m", help="The pipeline that parses.")
    ] = "en_rst_small",
) -> None:
    """Parse texts into RST trees."""
    nlp = load(model)
    for path in inputs:
        print(draw_tree(nlp(sys.stdin.read() if str(path) == "-" else Source(path, nlp).text())))

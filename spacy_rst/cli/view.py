"""`spacy-rst view`: one HTML page to explore trees in."""

from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

import spacy_rst

from ..annotations import get_meta
from ..errors import RstError
from ..formats.files import check_encoding, list_files, read
from ..formats.output import Inputs, write_whole
from ..formats.source import Source
from ..formats.table import FORMATS, has_format
from ..jobs.failures import Failures, read_each
from ..rendering.page import render_page


def view(
    input: Annotated[
        Path, typer.Argument(help="A treebank file, a folder of them, or a .txt file to parse.")
    ],
    output: Annotated[Path, typer.Argument(help="The .html file to write.")],
    model: Annotated[
        str, typer.Option("--model", "-m", help="The pipeline that parses a .txt file.")
    ] = "en_rst_small",
    encoding: Annotated[
        str | None, typer.Option(help="The input's encoding, if not UTF-8 or declared in it.")
    ] = None,
) -> None:
    """Show trees in one self-contained HTML page."""
    check_encoding(encoding)
    files = list_files(input)
    Inputs(files).protect(output)
    # A shell pattern that matches two treebank files must not cost the second one.
    if output.suffix.lower() not in (".html", ".htm"):
        raise RstError(f"The page needs a name that ends in .html, not {output}.")
    failures = Failures()
    found = read_each(files, lambda file: _docs(file, model, encoding), failures)
    named = [(str(get_meta(doc).get("id", file.stem)), doc) for file, docs in found for doc in docs]
    if named or not failures.count:
        write_whole(output, render_page(named, title=input.resolve().name).encode())
    failures.exit_if_any()


def _docs(file: Path, model: str, encoding: str | None) -> list[Doc]:
    if has_format(file):
        return read(file, encoding=encoding)
    if file.suffix.lower() != ".txt":
        raise RstError(f"{file}: the extension must be .txt, .{', .'.join(FORMATS)}.")
    nlp = spacy_rst.load(model)
    text = Source(file, nlp, encoding).text()
    if len(text) > nlp.max_length:
        raise RstError(f"{file}: longer than {nlp.max_length:,} characters. Split it into parts.")
    return [nlp(text)]

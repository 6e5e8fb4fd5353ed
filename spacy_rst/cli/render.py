"""`spacy-rst render` draws one tree as a figure for a paper."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..batch.output_file import OutputFile
from ..batch.parsed import ParsedDocs
from ..doc.annotations import EDUS, get_meta
from ..errors import RstError
from ..rendering import figure
from .options import Force, Parsing, with_parsing_options

FORMATS = {".svg": "svg", ".tex": "latex"}


@with_parsing_options
def render(
    input: Annotated[Path, typer.Argument(help="A treebank file, or a text to parse first.")],
    output: Annotated[Path, typer.Argument(help="The .svg or .tex file to write.")],
    *,
    document: Annotated[
        str | None, typer.Option(help="The name or id of the one to draw, among several.")
    ] = None,
    edus: Annotated[
        str | None, typer.Option(help="The first and last EDU to draw, such as 3-12.")
    ] = None,
    width: Annotated[
        str, typer.Option(help="Pixels, a length such as 12cm, or page: at most 16 cm.")
    ] = "page",
    doubt: Annotated[bool, typer.Option(help="Mark the model's doubtful decisions.")] = True,
    color: Annotated[bool, typer.Option(help="In colour, or in black and white.")] = True,
    signals: Annotated[bool, typer.Option(help="Mark signals, and list them below.")] = True,
    force: Force = False,
    parsing: Parsing,
) -> None:
    """Draw a tree as a figure, in SVG or LaTeX."""
    if not (format := FORMATS.get(output.suffix.lower())):
        raise RstError(f"{output}: a figure's name must end in {' or '.join(FORMATS)}.")
    numbers = None if edus is None else _edu_range(edus)
    docs = replace(parsing.docs([input]), is_ready=EDUS.get)
    file = OutputFile(output, format, force)
    file.check(docs.inputs)
    name, doc = _select_document(docs, document)
    try:
        drawn = figure.render(
            doc,
            format=format,
            width=width,
            edus=numbers,
            doubt=doubt,
            color=color,
            signals=signals,
        )
    except RstError as problem:
        raise RstError(f"{name}: {problem}") from None
    file.write([drawn.encode()])
    docs.failures.exit_if_any()


def _edu_range(edus: str) -> tuple[int, int]:
    """Read the value of --edus, such as "3-12" or "3", as the first and the last number."""
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", edus)):
        raise RstError(f"--edus takes the first and the last EDU, such as 3-12, not {edus!r}.")
    return int(match[1]), int(match[2] or match[1])


def _select_document(docs: ParsedDocs, wanted: str | None) -> tuple[str, Doc]:
    """Return the name and Doc of the one document that has the wanted name or id.

    With `wanted` None, every document matches. Raises RstError if none or several match.
    """
    matches = ((name, doc) for name, doc in docs if wanted in (None, name, get_meta(doc).get("id")))
    first_two = list(islice(matches, 2))
    if len(first_two) == 1:
        return first_two[0]
    if first_two:
        raise RstError(
            f"A figure shows one document, and there are several, such as {first_two[0][0]} and "
            f"{first_two[1][0]}. Name one with --document."
        )
    docs.failures.exit_if_any()
    raise RstError(f"The input has no document{f' named {wanted!r}' if wanted else ''}.")

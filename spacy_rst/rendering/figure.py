"""Draw a tree as a figure, in SVG or LaTeX."""

import re
import warnings
from numbers import Integral, Real

from spacy.tokens import Doc

from ..doc.annotations import get_connectives
from ..doc.arguments import root_of
from ..doc.outline import Entry, outline, within
from ..errors import RstError
from ..tree.node import Node
from .columns import FIT_PAGE, LEAST_SCALE, MARGIN, PAGE
from .diagram import Diagram
from .footer import Footer
from .latex import to_latex
from .marks import tokens_of
from .shapes import BLACKS, COLOURS, Drawing, Line, Text
from .svg import to_svg

WRITERS = {"svg": to_svg, "latex": to_latex}
PIXELS_IN = {"px": 1, "pt": 96 / 72, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
LENGTH = re.compile(rf"\s*(\d*\.?\d+)\s*({'|'.join(PIXELS_IN)})?\s*")
WIDTHS = 40, 1_000_000  # the least and the greatest, in pixels


def render(
    source: Doc | Node,
    *,
    format: str = "svg",
    width: float | str | None = None,
    edus: tuple[int, int] | None = None,
    doubt: bool = True,
    color: bool = True,
    signals: bool = True,
) -> str:
    """Draw a Doc's tree, or any node of it, and return the figure's source.

    format: "svg", or "latex" for TikZ that compiles alone and can be \\input.
    width: pixels, a length such as "12cm", or "page": at most 16 cm while the text stays legible.
        By default SVG takes 140 pixels for each EDU, and LaTeX takes "page".
    edus: the first and last EDU to draw, counted from 1 in the Doc.
    doubt: whether to mark the model's doubtful decisions.
    color: False for black and white.
    signals: whether to mark eRST's signals and list them below.
    Raises RstError if the Doc has text but no EDUs, if the format, width or range is not valid, or
    if the figure is too large for LaTeX.
    """
    if format not in WRITERS:
        raise RstError(f"Unknown format {format!r} for a figure. Choose {' or '.join(WRITERS)}.")
    width = _checked_width(FIT_PAGE if width is None and format == "latex" else width)
    entries = outline(source)
    if not entries:
        root_of(source)  # raises RstError unless the Doc is blank
        return WRITERS[format](Drawing(1, 1, 1, [], []), COLOURS)
    if edus is not None:
        entries = within(entries, *_checked_range(edus))
    return WRITERS[format](_drawing(entries, width, doubt, signals), COLOURS if color else BLACKS)


def _drawing(
    entries: list[Entry], width: float | str | None, doubt: bool, signals: bool
) -> Drawing:
    footer = Footer(entries, signals=signals)
    connectives = tokens_of(get_connectives(entries[0].node.span.doc))
    diagram = Diagram(
        entries, width=width, doubt=doubt, connectives=connectives, signals=footer.signal_tokens
    )
    columns, shapes = diagram.columns, list(diagram.shapes())
    if columns.scale < LEAST_SCALE or (width == FIT_PAGE and columns.width * LEAST_SCALE > PAGE):
        warnings.warn(
            "The EDUs are too many to be legible at this width. Draw a range of them with "
            "--edus (in Python, edus=).",
            stacklevel=3,
        )
    shapes += footer.shapes(diagram, _bottom(shapes))
    lines = [shape for shape in shapes if isinstance(shape, Line)]
    texts = [shape for shape in shapes if isinstance(shape, Text)]
    return Drawing(columns.width, _bottom(shapes) + MARGIN, columns.scale, lines, texts)


def _bottom(shapes: list[Line | Text]) -> int:
    return max(shape.bottom for shape in shapes if isinstance(shape, Text))


def _checked_width(width: float | str | None) -> float | str | None:
    """Return a width in pixels, or None or "page" unchanged."""
    if width is None or width == FIT_PAGE:
        return width
    length = LENGTH.fullmatch(width.lower()) if isinstance(width, str) else None
    pixels = float(length[1]) * PIXELS_IN[length[2] or "px"] if length else width
    if not isinstance(pixels, Real) or not WIDTHS[0] <= float(pixels) <= WIDTHS[1]:
        raise RstError(
            f"A figure cannot be {width!r} wide. Give {WIDTHS[0]} to {WIDTHS[1]:,} pixels, a "
            f'length such as "12cm" (or in mm, in or pt), or "{FIT_PAGE}".'
        )
    return float(pixels)


def _checked_range(edus: object) -> tuple[int, int]:
    match edus:
        case [Integral() as first, Integral() as last] if not isinstance(edus, range):
            return int(first), int(last)
    raise RstError(f"`edus` takes the first and the last EDU, such as (3, 12), not {edus!r}.")

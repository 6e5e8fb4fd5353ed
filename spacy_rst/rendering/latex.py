"""Write a drawing as TikZ, in a file that compiles by itself and that a paper can also \\input."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from importlib.resources import files
from string import Template

from ..errors import RstError
from .shapes import CORNER, DASHES, Drawing, Line, Palette, Point, Run, Text

POINTS_PER_PIXEL = 0.75
FONT_SIZE = 10  # in figure.tex; nodes are scaled, since not every font has every size
LARGEST = 14_000  # points: PDF's largest page, and a little under TeX's largest length

ESCAPES = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",  # LaTeX's default encoding has it in no other font
}
LIGATURE = re.compile("(?<=[-–,!?‘’])(?=[-,‘’])")  # where TeX would merge two marks, as in --
BEYOND_PDFLATEX = re.compile("[^ -\u017e\u0218-\u021b–—‘’‚“”„†‡•…‰‹›€™←↑→↓]|[ĦħĸĿŀŉŦŧ]")


def to_latex(drawing: Drawing, palette: Palette) -> str:
    """Return a drawing as LaTeX source, and warn of any characters that pdflatex cannot show.

    Raises RstError if the figure is larger than a PDF page can be.
    """
    unit = POINTS_PER_PIXEL * drawing.scale
    if unit * max(drawing.width, drawing.height) > LARGEST:
        raise RstError(
            "LaTeX cannot draw a figure over 4.9 m long. Draw a range of EDUs with --edus "
            "(in Python, edus=)."
        )
    commands = [
        *(command for line in drawing.lines for command in _line(line, unit)),
        *(command for text in drawing.texts for command in _text(text, unit)),
    ]
    foreign = sorted(set(BEYOND_PDFLATEX.findall("".join(commands))))
    if foreign:
        warnings.warn(
            f"pdflatex shows a box for characters such as {' '.join(foreign[:5])}. Compile the "
            "figure with lualatex, or \\input it in a document that has a font for them.",
            stacklevel=3,
        )
    return Template(files(__package__).joinpath("figure.tex").read_text("utf-8")).substitute(
        width=_length(drawing.width, unit),
        height=_length(drawing.height, unit),
        stand_ins="".join(rf"\DeclareUnicodeCharacter{{{ord(c):04X}}}{{\rstbox}}" for c in foreign),
        colours="\n".join(
            rf"\definecolor{{rst{k}}}{{HTML}}{{{v.upper()}}}%" for k, v in palette.items()
        ),
        commands="\n".join(commands),
    )


def _line(line: Line, unit: float) -> Iterator[str]:
    style = f"rst{line.ink}, line width={_length(line.thickness, unit)}"
    if len(line.points) > 2:
        style += f", rounded corners={_length(CORNER, unit)}"
    if dashes := DASHES.get(line.ink):
        style += f", dash pattern=on {_length(dashes[0], unit)} off {_length(dashes[1], unit)}"
    yield rf"\draw[{style}] {' -- '.join(_point(point, unit) for point in line.points)};"
    if line.has_arrow:
        corners = " -- ".join(_point(point, unit) for point in line.arrowhead())
        yield rf"\fill[rst{line.ink}] {corners} -- cycle;"


def _text(text: Text, unit: float) -> Iterator[str]:
    style = f"text=rst{text.ink}, scale={text.size * unit / FONT_SIZE:.3f}"
    style += {"key": ", anchor=base west", "relation": ", fill=white"}.get(text.kind, "")
    for row, runs in enumerate(text.lines):
        at = _point((text.at[0], text.at[1] + text.leading * row), unit)
        content = "".join(map(_run, runs))
        content = rf"\rstrtl{{{content}}}" if text.direction == "rtl" else content
        yield rf"\node[{style}] at {at} {{{content}}};"


def escaped(text: str) -> str:
    """Return LaTeX source that prints a line of text as it is."""
    pieces = LIGATURE.split(unicodedata.normalize("NFC", text))  # pdflatex knows composed letters
    return r"\kern0pt{}".join(piece.translate(str.maketrans(ESCAPES)) for piece in pieces)


def _run(run: Run) -> str:
    text = escaped(run.text)
    text = rf"\underline{{\smash{{{text}}}}}" if run.is_connective else text
    text = rf"\textsl{{{text}}}" if run.is_signal else text
    return rf"\textcolor{{rst{run.ink}}}{{{text}}}" if run.ink else text


def _length(pixels: float, unit: float) -> str:
    return f"{pixels * unit:.2f}bp"


def _point(point: Point, unit: float) -> str:
    return f"({point[0] * unit:.1f},{point[1] * unit:.1f})"

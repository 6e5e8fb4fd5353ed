"""Write a drawing as SVG.

Styles are attributes and nothing has an id, so any number of figures can share a page.
"""

from collections.abc import Iterator, Sequence
from html import escape

from .shapes import CORNER, DASHES, LABEL_SIZE, Drawing, Line, Palette, Point, Run, Text, bearing

BACKGROUND = "#ffffff"
HALO = f'stroke="{BACKGROUND}" stroke-width="3" stroke-linejoin="round" paint-order="stroke"'


def to_svg(drawing: Drawing, palette: Palette) -> str:
    """Return a drawing as an `svg` element, which can be a file or stand inside HTML."""
    width, height = (round(drawing.scale * size) for size in (drawing.width, drawing.height))
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {drawing.width} {drawing.height}" direction="ltr" text-anchor="middle" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="{LABEL_SIZE}">',
        f'<rect width="{drawing.width}" height="{drawing.height}" rx="6" fill="{BACKGROUND}"/>',
        *(element for line in drawing.lines for element in _line(line, palette)),
        *(_text(text, palette) for text in drawing.texts),
        "</svg>\n",
    ])  # fmt: skip


def _line(line: Line, palette: Palette) -> Iterator[str]:
    points, colour = line.points, f"#{palette[line.ink]}"
    corners = "".join(map(_corner, points, points[1:], points[2:]))
    style = f' stroke-width="{line.thickness}"' * (line.thickness != 1)
    if corners:
        style += ' fill="none"'
    if dashes := DASHES.get(line.ink):
        style += f' stroke-dasharray="{_pair(dashes)}"'
    yield f'<path d="M{_pair(points[0])}{corners}L{_pair(points[-1])}" stroke="{colour}"{style}/>'
    if line.has_arrow:
        yield f'<path d="M{"L".join(map(_pair, line.arrowhead()))}z" fill="{colour}"/>'


def _corner(before: Point, corner: Point, after: Point) -> str:
    """Return the path commands that lead up to a corner and round it."""
    ways = bearing(corner, before), bearing(corner, after)
    start, end = ((corner[0] + CORNER * x, corner[1] + CORNER * y) for x, y in ways)
    return f"L{_pair(start)}Q{_pair(corner)} {_pair(end)}"


def _pair(point: Point) -> str:
    return f"{point[0]} {point[1]}"


def _text(text: Text, palette: Palette) -> str:
    (x, y), fill = text.at, f'fill="#{palette[text.ink]}"'
    lines = [_runs(line, palette) for line in text.lines]
    places = [f'x="{x}" y="{y + text.leading * row}"' for row in range(len(lines))]
    rows = zip(places, lines, strict=True)
    if text.kind == "number":
        return f"<text {places[0]} {fill}>{lines[0]}</text>"
    if text.kind == "relation":
        hint = f"<title>{text.hint}</title>" if text.hint else ""
        rest = "".join(f"<tspan {place}>{line}</tspan>" for place, line in list(rows)[1:])
        label = f'<text class="rst-relation" {places[0]} {fill} {HALO}>{lines[0]}{rest}</text>'
        return f"<g>{hint}{label}</g>"
    layout = 'text-anchor="start"' if text.kind == "key" else f'direction="{text.direction}"'
    content = "".join(f"<text {place}>{line}</text>" for place, line in rows)
    return f'<g class="rst-{text.kind}" font-size="{text.size}" {fill} {layout}>{content}</g>'


def _runs(runs: Sequence[Run], palette: Palette) -> str:
    def marked(run: Run) -> str:
        style = ' text-decoration="underline"' * run.is_connective
        style += ' font-style="italic"' * run.is_signal
        text = escape(run.text)
        return f'<tspan fill="#{palette[run.ink]}"{style}>{text}</tspan>' if run.ink else text

    return "".join(map(marked, runs))

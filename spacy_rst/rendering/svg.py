"""The classic RST diagram: EDUs in columns, span bars, and arcs from satellite to nucleus.

Styles are attributes and nothing has an id, so any number of diagrams can share a page.
"""

from collections.abc import Iterator
from html import escape

from spacy.tokens import Doc

from ..tree.arguments import root_of
from ..tree.node import SPAN, Node
from .outline import Entry, MarkedText, connective_tokens, outline
from .text import direction_of, width_of, wrap

MARGIN = 14
COLUMN = 140
GUTTER = 12
LEVEL = 60
NUMBER_HEIGHT = 17  # between a bar and the lines that end on it
ARC_HEIGHT = 18
TEXT_SIZE = 13
LINE_HEIGHT = 17
LABEL_SIZE = 11

PAPER = "#ffffff"
INK = "#1f2328"
FAINT = "#59636e"
RELATION = "#0b57b0"
DOUBT = "#b84200"
CONNECTIVE = "#11702f"


def render(source: Doc | Node) -> str:
    """Draw a Doc's tree, or any node of it, as SVG."""
    entries = outline(source)
    if entries:
        return Diagram(entries).svg()
    root_of(source)  # refuses text that nobody has parsed
    return '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>\n'


class Diagram:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        connectives = connective_tokens(entries[0].node.span.doc)
        edus = [entry for entry in entries if not entry.children]
        self.texts = {edu: MarkedText.of(edu.node.span, connectives) for edu in edus}
        self.lines = {
            edu: list(wrap(marked.text, (COLUMN - GUTTER) / TEXT_SIZE))
            for edu, marked in self.texts.items()
        }
        self.direction = direction_of("".join(marked.text for marked in self.texts.values()))
        self.width = 2 * MARGIN + COLUMN * len(edus)
        self.height = MARGIN + max(_y(edu) + LINE_HEIGHT * len(self.lines[edu]) for edu in edus)
        # Lines meet a node above its nucleus, or midway between its nuclei.
        self.x: dict[Entry, int] = {}
        for entry in reversed(entries):
            if entry.nuclei:
                self.x[entry] = (self.x[entry.nuclei[0]] + self.x[entry.nuclei[-1]]) // 2
            else:
                self.x[entry] = self._centre(entry.first)

    def svg(self) -> str:
        size = f'width="{self.width}" height="{self.height}"'
        return "\n".join([
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
            f'viewBox="0 0 {self.width} {self.height}" direction="ltr" text-anchor="middle" '
            f'font-family="Helvetica, Arial, sans-serif" font-size="{LABEL_SIZE}">',
            f'<rect {size} rx="6" fill="{PAPER}"/>',
            *(element for entry in self.entries for element in self._node(entry)),
            "</svg>\n",
        ])  # fmt: skip

    def _centre(self, number: int) -> int:
        x = MARGIN + COLUMN * (number - self.entries[0].first) + COLUMN // 2
        return self.width - x if self.direction == "rtl" else x

    def _node(self, entry: Entry) -> Iterator[str]:
        left, right = sorted([self._centre(entry.first), self._centre(entry.last)])
        reach, y = (COLUMN - GUTTER) // 2, _y(entry)
        yield f'<path d="M{left - reach} {y}H{right + reach}" stroke="{INK}" stroke-width="1.5"/>'
        yield f'<text x="{self.x[entry]}" y="{y - 4}" fill="{FAINT}">{entry.numbers}</text>'
        if entry.nuclei:
            yield from self._stems(entry)
            yield from self._arcs(entry)
        elif not entry.children:
            yield from self._edu(entry)

    def _stems(self, parent: Entry) -> Iterator[str]:
        x, y = self.x[parent], _y(parent)
        for nucleus in parent.nuclei:
            stroke = f'stroke="{INK}"' if nucleus.relation == SPAN else _stroke(nucleus)
            yield f'<path d="M{x} {y}L{self.x[nucleus]} {_y(nucleus) - NUMBER_HEIGHT}" {stroke}/>'
        y += LEVEL - NUMBER_HEIGHT - 7
        named = [nucleus for nucleus in parent.nuclei if nucleus.relation != SPAN]
        if len({nucleus.relation for nucleus in named}) == 1:
            yield _label(named[0], x, y)
        else:
            yield from (_label(nucleus, self.x[nucleus], y) for nucleus in named)

    def _arcs(self, parent: Entry) -> Iterator[str]:
        nucleus = parent.nuclei[0]
        for child in parent.children:
            if child.node.role == "nucleus":
                nucleus = child
                continue
            start, y = self.x[child], _y(child) - NUMBER_HEIGHT
            way = 1 if self.x[nucleus] > start else -1
            end, top, bend = self.x[nucleus] - 9 * way, y - ARC_HEIGHT, 50 * way
            yield (
                f'<path d="M{start} {y}Q{start + bend // 5} {top} {start + bend} {top}'
                f'H{end - bend}Q{end - bend // 3} {top} {end} {y}" fill="none" {_stroke(child)}/>'
            )
            yield f'<path d="M{end} {y}l{-8 * way} -4 {5 * way} -5z" fill="{_colour(child)}"/>'
            yield _label(child, start + way * (COLUMN // 2 - 4), top - 5)

    def _edu(self, edu: Entry) -> Iterator[str]:
        marked = self.texts[edu]
        direction = direction_of(marked.text, self.direction)
        yield f'<g class="rst-edu" font-size="{TEXT_SIZE}" fill="{INK}" direction="{direction}">'
        for row, (start, end) in enumerate(self.lines[edu], 1):
            content = "".join(
                f'<tspan fill="{CONNECTIVE}" text-decoration="underline">{escape(text)}</tspan>'
                if is_connective
                else escape(text)
                for text, is_connective in marked.runs(start, end)
            )
            yield f'<text x="{self.x[edu]}" y="{_y(edu) + LINE_HEIGHT * row}">{content}</text>'
        yield "</g>"


def _y(entry: Entry) -> int:
    return MARGIN + LABEL_SIZE + LEVEL * entry.depth


def _colour(entry: Entry) -> str:
    return DOUBT if entry.doubtful else RELATION


def _stroke(entry: Entry) -> str:
    return f'stroke="{_colour(entry)}"' + (' stroke-dasharray="4 3"' if entry.doubtful else "")


def _label(entry: Entry, x: int, y: int) -> str:
    """The name of an entry's relation, squeezed if it would run into the next column's."""
    room = COLUMN - GUTTER
    fits = width_of(entry.relation) * LABEL_SIZE <= room
    squeeze = "" if fits else f' textLength="{room}" lengthAdjust="spacingAndGlyphs"'
    hint = "" if entry.score is None else f"<title>probability {entry.score:.2f}</title>"
    return (
        f'<g>{hint}<text class="rst-relation" x="{x}" y="{y}" fill="{_colour(entry)}" '
        f'stroke="{PAPER}" stroke-width="3" stroke-linejoin="round" paint-order="stroke"{squeeze}>'
        f"{escape(entry.relation)}</text></g>"
    )

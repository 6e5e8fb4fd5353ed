"""The titles of the sections that a span lies in, which `span._.headings` shows."""

import re
from collections.abc import Iterator

from spacy.tokens import Doc, Span

from ..text.structure import kind_and_level
from .blocks import BLOCKS

SEPARATOR = " > "  # joins the titles where a path must be one string
MARKUP = re.compile(r"\A\ufeff?\s*#{1,6}(?!\S)|(?<=\s)#+\Z|[\r\n][ \t]*(=+|-+)\Z")


def heading_paths(spans: list[Span]) -> Iterator[tuple[str, ...]]:
    """Yield, for each span, the titles of the sections that it starts in, outermost first.

    spans: Spans of one Doc, in text order. Only blocks that are stored on it count as headings.
    """
    blocks = (BLOCKS.get(spans[0].doc) if spans else None) or []
    path: dict[int, int] = {}  # from each open heading's level to the index of its block
    index = 0
    for span in spans:
        while index < len(blocks) and blocks[index].start <= span.start_char:
            kind, level = kind_and_level(blocks[index].label)
            if kind == "heading":
                path = {above: at for above, at in path.items() if above < level} | {level: index}
            index += 1
        yield tuple(
            _title(span.doc, [b.start for b in blocks[at : at + 2]]) for at in path.values()
        )


def _title(doc: Doc, edges: list[int]) -> str:
    """Return a heading without markup. `edges` has its start and, unless it is last, its end."""
    start, end, *_ = *edges, doc[:].end_char
    text = doc.char_span(start, end, alignment_mode="contract") or doc[:0]
    return " ".join(MARKUP.sub("", text.text.strip()).split())


def get_headings(span: Span) -> tuple[str, ...]:
    """Return the titles of the sections that one span starts in, outermost first."""
    return next(heading_paths([span]))

"""The titles of the sections that a span lies in, which `span._.headings` shows."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from ..text.structure import Structure, first_endnote, kind_and_level
from .blocks import BLOCKS, structure_of
from .plain_text import PlainText

SEPARATOR = " > "  # joins the titles where a path must be one string

Sections = list[tuple[int, tuple[str, ...]]]  # each offset at which the path changes, with the path
_CACHE: WeakKeyDictionary[Doc, tuple[Structure, Sections]] = WeakKeyDictionary()


def heading_paths(spans: list[Span]) -> Iterator[tuple[str, ...]]:
    """Yield, for each span, the titles of the sections that it starts in, outermost first.

    The titles have no markup. The notes at a document's end lie in no section.

    spans: Spans of one Doc. Only blocks that are stored on it count as headings.
    """
    sections = _sections(spans[0].doc) if spans and BLOCKS.get(spans[0].doc) else [(0, ())]
    for span in spans:
        yield sections[bisect_right(sections, span.start_char, key=lambda at: at[0]) - 1][1]


def get_headings(span: Span) -> tuple[str, ...]:
    """Return the titles of the sections that one span starts in, outermost first."""
    return next(heading_paths([span]))


def _sections(doc: Doc) -> Sections:
    structure = structure_of(doc)
    if doc in _CACHE and _CACHE[doc][0] is structure:
        return _CACHE[doc][1]
    blocks, plain = structure.blocks, PlainText(doc)
    edges = [*(block.start for block in blocks), doc[:].end_char + 1]
    sections: Sections = [(0, ())]
    path: dict[int, str] = {}  # from each open heading's level to its title
    for block, (start, end) in zip(blocks, pairwise(edges), strict=True):
        kind, level = kind_and_level(block.label)
        if kind == "heading":
            path = {above: title for above, title in path.items() if above < level}
            path[level] = plain(start, end)
            sections.append((start, tuple(path.values())))
    sections.append((edges[first_endnote([block.label for block in blocks])], ()))
    _CACHE[doc] = structure, sections
    return sections

"""What both splitters share: loading a pipeline, and going from a string to its chunks."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Span

from ..doc.blocks import get_blocks
from ..doc.headings import SEPARATOR, heading_paths
from ..doc.plain_text import hidden_extents
from ..extracts.chunks import chunks
from ..formats.source import SURROGATE
from ..pipeline.loading import load, state_of
from ..text.tokens import tokenize

HEADINGS = "headings"  # the key in a chunk's metadata


class Chunk(NamedTuple):
    """A part of a text.

    text: the text between the offsets `start` and `end`, less comments and struck text.
    headings: the path above it, such as "Guide > Install". Vector stores take no lists.
    """

    text: str
    start: int
    end: int
    headings: str


class ParsedText:
    """A text that has been parsed, and can be split. It may be longer than spaCy's `max_length`.

    model, paragraphs: as for `spacy_rst.load`. Splitters hold only these names, so that they can be
        copied and sent to other processes. The pipelines used last stay loaded.
    """

    def __init__(self, text: str, model: str, paragraphs: str) -> None:
        nlp = _loaded(model, paragraphs, state_of(model))
        storable = SURROGATE.sub("\ufffd", text)  # spaCy cannot store a surrogate
        self._doc = nlp(tokenize(storable, nlp))
        is_shown = numpy.ones(len(text), bool)
        for start, end in hidden_extents(self._doc):
            is_shown[start:end] = False
        self._places = numpy.flatnonzero(is_shown)  # of each shown character in the text
        self._shown = text if is_shown.all() else "".join(map(text.__getitem__, self._places))

    def all_headings(self) -> set[str]:
        """Return every path of headings that a chunk can have."""
        return set(map(SEPARATOR.join, heading_paths(get_blocks(self._doc))))

    def split(self, limit: int, overlap: int, length: Callable[[str], int]) -> list[Chunk]:
        """Return the chunks, none of which is blank or has whitespace at its ends.

        overlap: one that leaves no room for new text counts as half of the limit.
        length: measures a string, in the unit of `limit` and `overlap`.
        """
        spans = chunks(
            self._doc,
            limit,
            size=lambda span: length(self._shown[self._extent(span)]),
            overlap=overlap if overlap < limit else limit // 2,
            split_tokens=True,
        )
        found = []
        for extent, path in zip(map(self._extent, spans), heading_paths(spans), strict=True):
            if text := self._shown[extent]:
                first, last = self._places[[extent.start, extent.stop - 1]].tolist()
                found.append(Chunk(text, first, last + 1, SEPARATOR.join(path)))
        return found

    def between(self, start: int, end: int) -> str:
        """Return the text between two offsets, less comments and struck text."""
        return self._shown[slice(*self._places.searchsorted([start, end]))]

    def _extent(self, span: Span) -> slice:
        """Return where a span lies in the shown text, without the whitespace at its ends."""
        start, end = self._places.searchsorted([span.start_char, span.end_char]).tolist()
        text = self._shown[start:end]
        return slice(end - len(text.lstrip()), start + len(text.rstrip()))


@lru_cache(maxsize=2)
def _loaded(model: str, paragraphs: str, state: Hashable) -> Language:
    """Load a pipeline. `state` makes the cache miss once the model's files have changed."""
    return load(model, paragraphs=paragraphs)

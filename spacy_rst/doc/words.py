"""A Doc as the models see it: its non-space tokens, and where paragraphs start.

Of all whitespace, the models learn only whether words touch and whether a paragraph starts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, ORTH, SENT_START
from spacy.tokens import Doc, Span

from ..text.structure import Edit
from .blocks import structure_of

Flags = NDArray[numpy.bool_]
Indices = NDArray[numpy.int64]


@dataclass(frozen=True)
class Words:
    """The words of a Doc, which are its tokens that are not whitespace.

    Each array has the shape (words,).

    texts: each word's text.
    tokens: each word's index in the Doc.
    space_before: whether whitespace comes before the word. It is True for the first word.
    paragraph_starts: whether the word starts a block.
    offsets: the offset of each word's first character in the text.
    edits: where the models read something other than the text. `Reading` applies them.
    """

    doc: Doc
    texts: list[str]
    tokens: Indices
    space_before: Flags
    paragraph_starts: Flags
    offsets: Indices
    edits: Sequence[Edit] = ()

    @classmethod
    def of(cls, doc: Doc) -> "Words":
        """Collect the words of a Doc."""
        orths, starts, lengths = doc.to_array([ORTH, IDX, LENGTH]).reshape(-1, 3).T
        strings = doc.vocab.strings
        texts = [strings[orth] for orth in orths.tolist()]
        is_space = numpy.fromiter(map(str.isspace, texts), bool, len(texts))
        tokens = numpy.flatnonzero(~is_space)
        space_before = numpy.ones(len(tokens), bool)
        space_before[1:] = starts[tokens[1:]] > (starts + lengths)[tokens[:-1]]
        (blocks, edits), offsets = structure_of(doc), starts[tokens].astype(numpy.int64)
        paragraph_starts = _flags(offsets, [0, *(block.start for block in blocks)])
        texts = [texts[i] for i in tokens.tolist()]
        return cls(doc, texts, tokens, space_before, paragraph_starts, offsets, edits)

    def __len__(self) -> int:
        return len(self.texts)

    def flags_at(self, token_indices: list[int] | Indices) -> Flags:
        """Return a flag for each word, set on the first word at or after each given token."""
        return _flags(self.tokens, token_indices)

    def sentence_starts(self) -> Flags:
        """Return a flag for each word, set where the Doc now has a sentence start."""
        return self.flags_at(numpy.flatnonzero(self.doc.to_array(SENT_START) == 1))

    def non_space_offsets(self) -> Indices:
        """Return the number of non-space characters before each word, and then their total.

        The shape is (words + 1,). Two tokenisations or layouts of one text agree on these
        positions, so they serve to align them.
        """
        return numpy.cumsum([0, *(len("".join(text.split())) for text in self.texts)])

    def span(self, first: int, end: int) -> Span:
        """Return the Span from word `first` up to, but not including, word `end`."""
        return Span(self.doc, int(self.tokens[first]), int(self.tokens[end - 1]) + 1)

    def extents(self, spans: list[Span]) -> Indices:
        """Return each span's first word and the word after its last, in the shape (spans, 2)."""
        edges = numpy.array([(span.start, span.end) for span in spans], numpy.int64)
        return numpy.searchsorted(self.tokens, edges.reshape(-1, 2))


def write_sentence_starts(doc: Doc, starts: NDArray[Any]) -> None:
    """Set all sentence starts at once, since setting them one by one takes quadratic time.

    starts: of shape (tokens,), with 1 for a start, -1 for none and 0 for unknown.
    """
    values: Any = starts.astype(numpy.uint64)
    doc.from_array([SENT_START], values)


def _flags(positions: Indices, wanted: list[int] | Indices) -> Flags:
    """Return a flag for each of `positions`, set on the first at or after each wanted one."""
    flags = numpy.zeros(len(positions) + 1, bool)
    flags[numpy.searchsorted(positions, wanted)] = True
    return flags[:-1]

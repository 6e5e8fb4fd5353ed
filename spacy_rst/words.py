"""A Doc as the models see it: its non-space tokens, and where paragraphs start.

Of all whitespace, the models learn only whether words touch and whether a paragraph starts.
"""

import re
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, ORTH, SENT_START
from spacy.tokens import Doc, Span

from .errors import RstError
from .record import Layer

Paragraphs = Literal["auto", "blank_lines", "line_breaks", "none"]
Flags = NDArray[numpy.bool_]
Indices = NDArray[numpy.int64]

LINE_BREAK = re.compile(r"\r{0,2}\n|[\r\v\f\x85\u2028\u2029]")
PARAGRAPH_SEPARATOR = "\u2029"  # worth a blank line


@dataclass(frozen=True)
class Words:
    """Each array has one entry a word."""

    doc: Doc
    texts: list[str]
    tokens: Indices  # the word's index in the Doc
    space_before: Flags
    paragraph_starts: Flags

    @classmethod
    def of(cls, doc: Doc) -> "Words":
        orths, starts, lengths = doc.to_array([ORTH, IDX, LENGTH]).reshape(-1, 3).T
        strings = doc.vocab.strings
        texts = [strings[orth] for orth in orths.tolist()]
        is_space = numpy.fromiter(map(str.isspace, texts), bool, len(texts))
        tokens = numpy.flatnonzero(~is_space)
        space_before = numpy.ones(len(tokens), bool)
        space_before[1:] = starts[tokens[1:]] > (starts + lengths)[tokens[:-1]]
        line_breaks = numpy.zeros(len(tokens), numpy.int64)
        for word in numpy.flatnonzero(numpy.diff(tokens) > 1).tolist():
            gap = "".join(texts[tokens[word] + 1 : tokens[word + 1]])
            line_breaks[word + 1] = len(LINE_BREAK.findall(gap)) + gap.count(PARAGRAPH_SEPARATOR)
        paragraph_starts = _paragraph_starts(line_breaks, PARAGRAPHS.get(doc) or "auto")
        return cls(doc, [texts[i] for i in tokens.tolist()], tokens, space_before, paragraph_starts)

    def __len__(self) -> int:
        return len(self.texts)

    def flags_at(self, token_indices: list[int] | Indices) -> Flags:
        """True for the first word at or after each of the Doc's given tokens."""
        flags = numpy.zeros(len(self) + 1, bool)
        flags[numpy.searchsorted(self.tokens, token_indices)] = True
        return flags[:-1]

    def sentence_starts(self) -> Flags:
        """The sentence starts that the Doc holds now."""
        return self.flags_at(numpy.flatnonzero(self.doc.to_array(SENT_START) == 1))

    def solid_offsets(self) -> Indices:
        """Non-space characters before each word, then their total.

        Two tokenisations or layouts of one text agree on these positions.
        """
        return numpy.cumsum([0, *(len("".join(text.split())) for text in self.texts)])

    def span(self, first: int, end: int) -> Span:
        """The Span from word `first` up to, but without, word `end`."""
        return Span(self.doc, int(self.tokens[first]), int(self.tokens[end - 1]) + 1)

    def extents(self, spans: list[Span]) -> Indices:
        """A row a span: its first word, and the word after its last."""
        edges = numpy.array([(span.start, span.end) for span in spans], numpy.int64)
        return numpy.searchsorted(self.tokens, edges.reshape(-1, 2))


def write_sentence_starts(doc: Doc, starts: NDArray[Any]) -> None:
    """A value a token: 1, -1, or 0 for unknown. Setting them one by one takes quadratic time."""
    values: Any = starts.astype(numpy.uint64)
    doc.from_array([SENT_START], values)


def check_paragraphs(paragraphs: str) -> str:
    if paragraphs not in get_args(Paragraphs):
        choices = ", ".join(get_args(Paragraphs))
        raise RstError(f"Unknown `paragraphs` setting {paragraphs!r}. Choose from: {choices}.")
    return paragraphs


PARAGRAPHS: Layer[str] = Layer("paragraphs", formats=("json",), unpack=check_paragraphs)


def mark_paragraphs(doc: Doc, paragraphs: str) -> None:
    """Note on the Doc how its paragraphs are laid out, for every later reader of it."""
    if paragraphs != "auto":
        PARAGRAPHS.set(doc, paragraphs)


def _paragraph_starts(line_breaks: Indices, paragraphs: str) -> Flags:
    if paragraphs == "auto":
        paragraphs = "blank_lines" if (line_breaks > 1).any() else "line_breaks"
    needed = {"blank_lines": 2, "line_breaks": 1, "none": numpy.inf}[paragraphs]
    starts = line_breaks >= needed
    starts[:1] = True
    return starts

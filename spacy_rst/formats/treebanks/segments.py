"""Conversion between a Doc and the list of EDU texts that treebank files hold."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span

from ...doc.annotations import EDUS, get_edus
from ...doc.words import Words, write_sentence_starts
from ...errors import RstError
from ...text.lines import LINE_BREAK
from ...text.tokens import tokenize

BLANK_LINE = "\n\n"
SENTENCE_END = re.compile(r"""[.!?…。！？؟।][\s"'”’“»«)\]）」』]*$""")


@dataclass
class Segment:
    """The text of one EDU in a file.

    text: a blank line in it, or at either end of it, is a paragraph break.
    sentence_starts: where sentences start in it, each as the number of non-space characters before
        that place.
    token_starts: where the file starts a token although the text has no space, counted likewise.
    is_glued: whether it follows the segment before it without a space.
    """

    text: str
    sentence_starts: Sequence[int] = ()
    token_starts: Sequence[int] = ()
    is_glued: bool = False

    def one_line(self) -> str:
        """Return the text without paragraph breaks or tabs."""
        return self.text.strip().replace(BLANK_LINE, " ").replace("\t", " ")


def required_edus(doc: Doc) -> list[Span]:
    """Return the EDUs of a Doc that is to be written. Raises RstError if it has text but none."""
    if not (edus := get_edus(doc)) and doc.text.strip():
        raise RstError("This format holds EDUs, and the document has none. Parse it first.")
    return edus


def segments_of(doc: Doc) -> list[Segment]:
    """Return a Segment for each EDU of a Doc.

    One that opens a paragraph, other than the first, starts with a blank line.
    Raises RstError if the Doc has text but no EDUs.
    """
    edus, words = required_edus(doc), Words.of(doc)
    return [
        Segment(BLANK_LINE * bool(first and words.paragraph_starts[first]) + _unwrapped(edu.text))
        for edu, (first, _) in zip(edus, words.extents(edus).tolist(), strict=True)
    ]


def doc_of(segments: Iterable[Segment], nlp: Language) -> Doc:
    """Return a Doc with an EDU for each segment that holds text.

    The EDUs are joined by a space unless they are glued, or by a blank line at a paragraph break.
    """
    pieces: list[str] = []
    edges: list[int] = []
    sentence_starts: list[int] = []
    token_starts: list[int] = []
    gap = ""
    for segment in segments:
        padded = _unwrapped(segment.text)
        text = padded.strip()
        gap = BLANK_LINE if padded.startswith(BLANK_LINE) else gap
        if not text:
            continue
        gap = gap.strip(" ") if segment.is_glued else gap
        pieces += [gap if edges else "", text]
        start = edges[-1] + len(gap) if edges else 0
        edges += [start, start + len(text)]
        if segment.sentence_starts or segment.token_starts:
            offsets = [start + index for index, char in enumerate(text) if not char.isspace()]
            sentence_starts += [offsets[n] for n in segment.sentence_starts if n < len(offsets)]
            token_starts += [offsets[n] for n in segment.token_starts if n < len(offsets)]
        gap = BLANK_LINE if padded.endswith(BLANK_LINE) else " "
    doc = tokenized("".join(pieces), nlp, edges + token_starts, sentence_starts)
    EDUS.set(doc, edges or None)
    return doc


def tokenized(
    text: str, nlp: Language, edges: Sequence[int], sentence_starts: Sequence[int] = ()
) -> Doc:
    """Tokenise a text with the pipeline's tokenizer, and split tokens at the given offsets.

    edges: character offsets at which there must be a token boundary.
    sentence_starts: the character offsets of sentences, which are also set on the Doc.
    Raises RstError if the tokenizer changes the text.
    """
    doc = tokenize(text, nlp)
    if doc.text != text:
        raise RstError("The pipeline's tokenizer changes the text. Use one that keeps it.")
    cuts = {0, *(edge for token in doc for edge in (token.idx, token.idx + len(token)))}
    if not cuts.issuperset([*edges, *sentence_starts]):
        doc = _split_at(text, sorted({*cuts, *edges, *sentence_starts, len(text)}), nlp)
    if sentence_starts and len(doc):
        # The first sentence takes any whitespace before it.
        starts = [0, *sorted(sentence_starts)[not text[: min(sentence_starts)].strip() :]]
        flags = numpy.full(len(doc) + 1, -1)
        # A sentence may start on the space that follows a token.
        flags[numpy.searchsorted([token.idx for token in doc], starts)] = 1
        write_sentence_starts(doc, flags[:-1])
    return doc


def ends_sentence(edu: Span) -> bool:
    """Tell whether an EDU ends in a sentence's final punctuation."""
    return bool(SENTENCE_END.search(edu[-4:].text))


def non_space_length(text: str) -> int:
    """Count the characters of a text that are not whitespace."""
    return len("".join(text.split()))


def _split_at(text: str, cuts: list[int], nlp: Language) -> Doc:
    """Return a Doc whose token boundaries are the character offsets `cuts`."""
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(cuts):
        if text[start:end] == " " and spaces and not spaces[-1]:
            spaces[-1] = True
        else:
            words.append(text[start:end])
            spaces.append(False)
    return Doc(nlp.vocab, words, spaces)


def _unwrapped(text: str) -> str:
    """Turn each single line break into a space, and each run of several into one blank line."""

    def gap(match: re.Match[str]) -> str:
        breaks = len(LINE_BREAK.findall(match[0]))
        return BLANK_LINE if breaks > 1 else " " if breaks else match[0]

    return re.sub(r"\s{2,}|[^\S ]", gap, text)

"""Between a Doc and the list of EDU texts that treebank files hold."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy
from spacy.language import Language
from spacy.tokens import Doc

from ...doc.annotations import EDUS, get_edus
from ...doc.words import Words, write_sentence_starts
from ...errors import RstError
from ...text.lines import LINE_BREAK
from ...text.tokens import tokenize

BLANK_LINE = "\n\n"


@dataclass
class Segment:
    """An EDU's text. A blank line in it, or at either end, is a paragraph break."""

    text: str
    sentence_starts: Sequence[int] = ()  # each as the count of non-space characters before it

    def one_line(self) -> str:
        return self.text.strip().replace(BLANK_LINE, " ").replace("\t", " ")


def segments_of(doc: Doc) -> list[Segment]:
    """A segment that opens a later paragraph starts with a blank line."""
    edus, words = get_edus(doc), Words.of(doc)
    if len(words) and not edus:
        raise RstError("This format holds EDUs, and the document has none. Parse it first.")
    return [
        Segment(BLANK_LINE * bool(first and words.paragraph_starts[first]) + _unwrapped(edu.text))
        for edu, (first, _) in zip(edus, words.extents(edus).tolist(), strict=True)
    ]


def doc_of(segments: Iterable[Segment], nlp: Language) -> Doc:
    """A Doc with an EDU for each segment that holds text."""
    pieces: list[str] = []
    edges: list[int] = []
    sentence_starts: list[int] = []
    gap = ""
    for segment in segments:
        padded = _unwrapped(segment.text)
        text = padded.strip()
        gap = BLANK_LINE if padded.startswith(BLANK_LINE) else gap
        if not text:
            continue
        pieces += [gap if edges else "", text]
        start = edges[-1] + len(gap) if edges else 0
        edges += [start, start + len(text)]
        if segment.sentence_starts:
            solid = [start + index for index, char in enumerate(text) if not char.isspace()]
            sentence_starts += [solid[n] for n in segment.sentence_starts if n < len(solid)]
        gap = BLANK_LINE if padded.endswith(BLANK_LINE) else " "
    doc = tokenized("".join(pieces), nlp, edges, sentence_starts)
    EDUS.set(doc, edges or None)
    return doc


def tokenized(
    text: str, nlp: Language, edges: Sequence[int], sentence_starts: Sequence[int] = ()
) -> Doc:
    """`text` in the pipeline's tokens, split further at any given offset that is inside one."""
    doc = tokenize(text, nlp)
    if doc.text != text:
        raise RstError("The pipeline's tokenizer changes the text. Use one that keeps it.")
    cuts = {0, *(edge for token in doc for edge in (token.idx, token.idx + len(token)))}
    if not cuts.issuperset([*edges, *sentence_starts]):
        doc = _cut(text, sorted({*cuts, *edges, *sentence_starts, len(text)}), nlp)
    if sentence_starts and len(doc):
        # The first sentence takes any whitespace before it.
        starts = [0, *sorted(sentence_starts)[not text[: min(sentence_starts)].strip() :]]
        flags = numpy.full(len(doc) + 1, -1)
        # A sentence may start on the space that follows a token.
        flags[numpy.searchsorted([token.idx for token in doc], starts)] = 1
        write_sentence_starts(doc, flags[:-1])
    return doc


def solid_length(text: str) -> int:
    return len("".join(text.split()))


def _cut(text: str, cuts: list[int], nlp: Language) -> Doc:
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
    """A single line break is layout and becomes a space; more make one blank line."""

    def gap(found: re.Match[str]) -> str:
        breaks = len(LINE_BREAK.findall(found[0]))
        return BLANK_LINE if breaks > 1 else " " if breaks else found[0]

    return re.sub(r"\s{2,}|[^\S ]", gap, text)

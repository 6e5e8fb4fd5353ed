"""Where a text's sentences are, also in a treebank that marks none."""

import re
from itertools import pairwise

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span

from ..doc.blocks import get_blocks, kind_and_level
from ..tree.sentences import starts_sentence

STOPS = re.escape("".join(Sentencizer.default_punct_chars))
CLOSERS = r"\s\"'‘’“”«»‹›)\]）」』*_"
FULL_STOP = re.compile(f"[{STOPS}][{CLOSERS}]*$")
PROSE = ("paragraph", "item", "quote")


def sentence_starts(edus: list[Span]) -> list[bool]:
    """A flag an EDU. A Doc without sentences has them after full stops and at paragraphs."""
    doc = edus[0].doc
    if doc.has_annotation("SENT_START"):
        return [True, *(starts_sentence(*pair) for pair in pairwise(edus))]
    paragraphs = {block.start for block in get_blocks(doc)}
    return [True, *(b.start in paragraphs or has_full_stop(a) for a, b in pairwise(edus))]


def has_full_stop(span: Span) -> bool:
    """Or whatever else ends a sentence, in any script."""
    return bool(FULL_STOP.search(span[-4:].text))


def prose_flags(doc: Doc) -> list[bool]:
    """A flag a token: false in headings, code, tables and front matter."""
    flags = [False] * len(doc)
    for block in get_blocks(doc):
        flags[block.start : block.end] = [kind_and_level(block.label_)[0] in PROSE] * len(block)
    return flags


def words_of(span: Span) -> list[str]:
    """Each once, in lower case."""
    return list(dict.fromkeys(token.text.lower() for token in span if token.text[0].isalnum()))

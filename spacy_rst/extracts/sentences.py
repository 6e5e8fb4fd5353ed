"""Find a text's sentences and words, also in a treebank that marks no sentences."""

import re
from itertools import pairwise

from spacy.pipeline import Sentencizer
from spacy.tokens import Span

from ..doc.blocks import get_blocks

STOPS = re.escape("".join(Sentencizer.default_punct_chars))
CLOSERS = r"\s\"'‘’“”«»‹›)\]）」』*_"
FULL_STOP = re.compile(f"[{STOPS}][{CLOSERS}]*$")


def sentence_starts(edus: list[Span]) -> list[bool]:
    """Return for each EDU whether it starts a sentence. There must be at least one EDU.

    Every block starts one, even where `doc.sents` runs on from a heading or a list item. In a Doc
    without sentence boundaries, so does an EDU after a full stop.
    """
    doc = edus[0].doc
    blocks, has_sentences = (
        {block.start for block in get_blocks(doc)},
        doc.has_annotation("SENT_START"),
    )

    def starts_sentence(left: Span, right: Span) -> bool:
        if right.start in blocks:
            return True
        if has_sentences:  # a sentence may start in the whitespace between the two
            return any(token.is_sent_start for token in doc[left.end : right.start + 1])
        return has_full_stop(left)

    return [True, *(starts_sentence(*pair) for pair in pairwise(edus))]


def has_full_stop(span: Span) -> bool:
    """Return whether a span ends in a mark that ends a sentence, in any script.

    Closing quotes, brackets and emphasis may follow the mark.
    """
    return bool(FULL_STOP.search(span[-4:].text))


def words_of(span: Span) -> list[str]:
    """Return a span's distinct words in lower case, in the order of their first use."""
    return list(dict.fromkeys(token.text.lower() for token in span if token.text[0].isalnum()))

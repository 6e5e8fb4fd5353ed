"""Splits a document's words into the encoder's word pieces."""

from typing import NamedTuple

import numpy
from tokenizers import Tokenizer

from ...doc.reading import Reading
from ...doc.words import Indices, Words
from .unigram import UnigramVocabulary

LONGEST_WORD = 40  # in characters; the rest of a URL or a blob says nothing about discourse


class Pieces(NamedTuple):
    """A document's word pieces, without the special ones that open and close a window."""

    ids: Indices  # of shape (pieces,)
    firsts: Indices  # the position of each word's first piece, of shape (words,)


class PieceTokenizer:
    """An encoder's tokenizer, built from the contents of its `tokenizer.json`.

    It reads the words with single spaces and a mark between paragraphs, so other differences in
    whitespace change no piece. The attributes `opening`, `closing` and `mask` are the ids of the
    special pieces, such as [CLS], [SEP] and [MASK].
    """

    def __init__(self, tokenizer_json: str) -> None:
        self.unigram = UnigramVocabulary.of(tokenizer_json)
        if self.unigram:
            self.tokenizer, _ = self.unigram.tokenizer_for("a\n")  # only for the probes below
        else:
            self.tokenizer = Tokenizer.from_str(tokenizer_json)
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.opening, *_, self.closing = self.tokenizer.encode("a").ids
        masks = map((self.unigram or self.tokenizer).token_to_id, ("<mask>", "[MASK]"))
        self.mask: int = next((mask for mask in masks if mask is not None), self.closing)
        keeps_newlines = self.tokenizer.decode(self.tokenizer.encode("\n").ids) == "\n"
        self.paragraph_mark = "\n" if keeps_newlines else " ¶ "

    def __call__(self, words: Words) -> Pieces:
        """Tokenise the words. Markup has no pieces, and shares the first piece of its word."""
        reading = Reading.of(words)
        ids, firsts = self._pieces(reading.words)
        return Pieces(ids, numpy.repeat(firsts, numpy.diff(reading.firsts, append=len(words))))

    def _pieces(self, words: Words) -> Pieces:
        kinds = numpy.where(words.paragraph_starts, 2, words.space_before)
        kinds[:1] = 0
        gaps = [("", " ", self.paragraph_mark)[kind] for kind in kinds.tolist()]
        texts = [" ".join(text.split())[:LONGEST_WORD] for text in words.texts]
        parts = [part for pair in zip(gaps, texts, strict=True) for part in pair]
        word_starts = numpy.cumsum([len(part) for part in parts])[::2]
        ids, ends = self._encode("".join(parts))
        # A word may have no piece (a zero-width space, say). It then borrows a neighbour's.
        ids = ids or [self.closing]
        firsts = numpy.searchsorted(ends, word_starts, "right")
        return Pieces(numpy.array(ids), numpy.minimum(firsts, len(ids) - 1))

    def _encode(self, text: str) -> tuple[list[int], list[int]]:
        """Return the id of each piece, and the offset in the text at which it ends."""
        if self.unigram:
            tokenizer, vocabulary_ids = self.unigram.tokenizer_for(text)
            encoding = tokenizer.encode(text, add_special_tokens=False)
            ids = vocabulary_ids[encoding.ids].tolist()
        else:
            self.tokenizer.encode_special_tokens = True  # "<s>" is text here; pickling resets this
            encoding = self.tokenizer.encode(text, add_special_tokens=False)
            ids = encoding.ids
        return ids, [end for _, end in encoding.offsets]

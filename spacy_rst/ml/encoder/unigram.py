"""A unigram (SentencePiece) tokenizer that starts quickly, however large its vocabulary is.

The tokenizers library builds a trie of the whole vocabulary, which for XLM-R takes over a second
and 300 MB. Only pieces that occur in a text can be part of its segmentation. So each text gets a
tokenizer of those pieces alone, and that gives the same result. The vocabulary is a sorted array,
which is kept in the disk cache.
"""

import hashlib
import json
from functools import partial
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ...doc.words import Indices
from .disk_cache import read_through_cache

CACHE_FORMAT = 1  # raise it whenever the same tokenizer would give different files
DESCRIPTION_FILE = "tokenizer.json"
TABLE_FILE = "vocabulary.npy"


class UnigramVocabulary:
    """Finds the pieces that occur in a text, and builds a tokenizer from them.

    description: the contents of a `tokenizer.json`, without its vocabulary and added tokens.
    table: a record of `piece`, `id` and `score` for each piece, sorted by piece.
    """

    def __init__(self, description: dict[str, Any], table: NDArray[numpy.void]) -> None:
        self._description, self._table = description, table
        self._pieces = numpy.ascontiguousarray(table["piece"])
        self._longest = int(numpy.char.str_len(self._pieces).max())
        self._unknown = int(numpy.argmax(table["id"] == description["model"]["unk_id"]))
        self._rarest = int(table["score"].argmin())
        # A normalizer can hold a large table, so it is parsed once and shared.
        self._preprocessor = self._tokenizer([self._unknown], description["normalizer"])

    @classmethod
    def of(cls, tokenizer_json: str) -> "UnigramVocabulary | None":
        """Return the tokenizer's vocabulary, or None if the tokenizer must be built whole."""
        if '"type":"Unigram"' not in tokenizer_json:
            return None
        key = f"unigram{CACHE_FORMAT}-{hashlib.sha256(tokenizer_json.encode()).hexdigest()[:32]}"
        return read_through_cache(key, partial(_write, tokenizer_json), _read)

    def token_to_id(self, piece: str) -> int | None:
        """Return the id of a piece, or None if the vocabulary lacks it."""
        row = self._pieces.searchsorted(piece, "right") - 1
        return int(self._table["id"][row]) if self._pieces[row] == piece else None

    def tokenizer_for(self, text: str) -> tuple[Tokenizer, Indices]:
        """Build a tokenizer for this text, and list the vocabulary's id for each of its own ids."""
        normalizer, splitter = self._preprocessor.normalizer, self._preprocessor.pre_tokenizer
        text = normalizer.normalize_str(text) if normalizer else text
        words = {word for word, _ in splitter.pre_tokenize_str(text)} if splitter else {text}
        # The score of an unknown character follows from the lowest score in the vocabulary.
        known = (self._rows_within(words) | {self._rarest}) - {self._unknown}
        rows = [self._unknown, *sorted(known)]
        tokenizer = self._tokenizer(rows, None)
        if normalizer:
            tokenizer.normalizer = normalizer
        return tokenizer, self._table["id"][rows]

    def _rows_within(self, words: set[str]) -> set[int]:
        """Find the rows of the pieces that occur in these words, from the shortest pieces up."""
        pieces, rows = self._pieces, set()
        tails = [word[i : i + self._longest] for word in words for i in range(len(word))]
        suffixes = numpy.unique(numpy.array(tails, pieces.dtype))
        for length in range(1, self._longest + 1):
            prefixes = suffixes.astype(f"U{length}")
            distinct, places = numpy.unique(prefixes, return_inverse=True)
            after = pieces.searchsorted(distinct.astype(pieces.dtype), "right")
            # Of equal pieces the last one counts, as it does in the library.
            rows.update((after - 1)[pieces[after - 1] == distinct].tolist())
            # Any longer piece that starts with a prefix is sorted just after it.
            goes_on = pieces[after.clip(max=len(pieces) - 1)].astype(prefixes.dtype) == distinct
            suffixes = suffixes[goes_on[places] & (suffixes != prefixes)]
        return rows

    def _tokenizer(self, rows: list[int], normalizer: dict[str, Any] | None) -> Tokenizer:
        """Build a tokenizer from these rows of the table. The first is the unknown piece's."""
        vocab = [(piece, score) for piece, _, score in self._table[rows].tolist()]
        model = {**self._description["model"], "unk_id": 0, "vocab": vocab}
        description = {**self._description, "model": model, "normalizer": normalizer}
        return Tokenizer.from_str(json.dumps(description))


def _write(tokenizer_json: str, folder: Path) -> None:
    """Write the description and the table, or nothing if the tokenizer must be built whole.

    Byte pieces and ordinary added tokens need the whole tokenizer, since they are not found among
    the substrings of a normalised text. So does a vocabulary that has no unknown piece, or has a
    piece that ends in NUL, which NumPy drops.
    """
    description = json.loads(tokenizer_json)
    model = description["model"]
    pieces, scores = zip(*model.pop("vocab"), strict=True)
    if (
        model.get("byte_fallback")
        or model["unk_id"] is None
        or any(piece.endswith("\0") for piece in pieces)
        or not all(
            token["special"] and pieces[token["id"] : token["id"] + 1] == (token["content"],)
            for token in description["added_tokens"]
        )
    ):
        return
    strings = numpy.array(pieces)
    table = numpy.empty(len(pieces), [("piece", strings.dtype), ("id", "i8"), ("score", "f8")])
    table["piece"], table["id"], table["score"] = strings, range(len(pieces)), scores
    numpy.save(folder / TABLE_FILE, table[strings.argsort(kind="stable")], allow_pickle=False)
    description.update(added_tokens=[], truncation=None, padding=None)
    (folder / DESCRIPTION_FILE).write_bytes(json.dumps(description).encode())


def _read(folder: Path) -> UnigramVocabulary | None:
    if not (folder / TABLE_FILE).exists():
        return None
    description = json.loads((folder / DESCRIPTION_FILE).read_bytes())
    return UnigramVocabulary(description, numpy.load(folder / TABLE_FILE, allow_pickle=False))

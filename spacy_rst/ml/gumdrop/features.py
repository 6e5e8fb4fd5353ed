"""The features of Table 1 in Yu et al. (2019), as columns of shape (words,).

A categorical feature is a 64-bit hash, and a numeric one is a 32-bit float. A feature's name may
start with steps to another word: "prev.word" is the previous word, and "head.head.dep" is the
grandparent's dependency label. The column "to_STEP" has the index of the word that a step leads to.
Where there is none, it has -1, and the feature is 0.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.tokens import Doc

from ...doc.annotations import get_meta
from ...doc.internal_layers import UDPIPE_PARSED, UDPIPE_STARTS
from ...doc.words import Words
from ...errors import RstError
from .syntax import SYNTAX_COLUMNS, syntax_columns

Columns = dict[str, NDArray]

OPENING_QUOTES = {"“": "”", "„": "“", "«": "»", "»": "«", "「": "」", '"': '"', "``": "''"}
OPENING_BRACKETS = {"(": ")", "[": "]", "（": "）", "【": "】", "-LRB-": "-RRB-"}
LONGEST_ENCLOSURE = 100  # in words; a mark that is never closed must not enclose the whole text
GENRE = re.compile(r"\D*?(?=[\W_]*\d)|.*(?=_)|")  # "TERM" of "TERM34", "GUM_bio" of "GUM_bio_moe"


class MissingAnnotation(RstError):
    """Raised if a Doc lacks the annotation that a feature is made from.

    The message has no subject: the stack puts "The member 'NAME'" before it.
    """


class Features:
    """A document as members see it: its non-space tokens, and feature columns by name.

    The attribute `texts` has the words, and `doc` is the spaCy Doc.
    """

    def __init__(self, words: Words) -> None:
        self.words = words
        self.doc: Doc = words.doc
        self.texts = words.texts
        self._columns: Columns = {}

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, name: str) -> NDArray:
        """Return a feature's column, of shape (words,). It is computed on first use.

        Raises MissingAnnotation if the Doc lacks what the feature needs, and RstError if there is
        no such feature.
        """
        if name in self._columns:
            return self._columns[name]
        step, _, rest = name.partition(".")
        if rest:
            targets, column = self[f"to_{step}"], self[rest]
            return numpy.where(targets >= 0, column[targets], column.dtype.type(0))
        if name not in SOURCES:
            raise RstError(f"Unknown feature {name!r}. Choose from: {', '.join(SOURCES)}.")
        for key, values in SOURCES[name](self).items():
            self._columns[key] = values if key.startswith("to_") else _typed(values)
        return self._columns[name]

    def has(self, name: str) -> bool:
        """Tell whether the Doc has the annotation that a feature needs."""
        try:
            self[name]
        except MissingAnnotation:
            return False
        return True

    def sentences(self) -> list[slice]:
        """Return the slice of words that each sentence covers."""
        edges = [*numpy.flatnonzero(self["sentence_start"]).tolist(), len(self)]
        return list(map(slice, edges[:-1], edges[1:]))


Documents = Sequence[Features]


def available(names: Iterable[str], docs: Documents) -> list[str]:
    """Return those of the named features that all these documents have."""
    return [name for name in names if all(doc.has(name) for doc in docs)]


def joined(docs: Documents, name: str) -> NDArray:
    """Return a feature's column for all these documents end to end, of shape (words,)."""
    return numpy.concatenate([doc[name] for doc in docs])


def is_category(column: NDArray) -> bool:
    """Tell whether a column holds categories rather than numbers."""
    return column.dtype == numpy.uint64


def _typed(values: NDArray | list) -> NDArray:
    """Return values as a column: hashes for strings and categories, and floats for the rest."""
    if isinstance(values, list) and isinstance(values[0], str):
        return numpy.fromiter(map(hash_string, values), numpy.uint64, len(values))
    column = numpy.asarray(values)
    return column if is_category(column) else column.astype(numpy.float32)


def _surface(features: Features) -> dict:
    texts, size = features.texts, len(features)
    lowered = [text.lower() for text in texts]
    counts = Counter(lowered)
    positions = numpy.arange(size)
    meta = get_meta(features.doc)
    genre = meta.get("genre") or GENRE.findall(str(meta.get("id", "")))[0]
    return {
        "word": lowered,
        "suffix": [text[-3:] for text in lowered],
        "first": [_character_at(text, 0) for text in texts],
        "last": [_character_at(text, -1) for text in texts],
        "case": [_case(text) for text in texts],
        "length": [len(text) for text in texts],
        "frequency": [counts[text] / size for text in lowered],
        "quoted": _enclosed(texts, OPENING_QUOTES),
        "bracketed": _enclosed(texts, OPENING_BRACKETS),
        "genre": [str(genre)] * size,
        "position": positions / size,
        "paragraph_start": features.words.paragraph_starts,
        "to_prev": positions - 1,
        "to_next": numpy.where(positions + 1 < size, positions + 1, -1),
    }


def _character_at(text: str, index: int) -> str:
    """Return a word's first (0) or last (-1) character.

    A single Chinese character is too rare to learn from, so it gives its first or last UTF-8 byte.
    """
    is_ideograph = unicodedata.category(text[index]) == "Lo" and text[index] >= "\u2e80"
    return f"byte {text.encode()[index]}" if is_ideograph else text[index]


def _case(text: str) -> str:
    if text.lower() == text.upper():
        return "digit" if text[0].isdigit() else "caseless" if text[0].isalpha() else "punct"
    if text.islower():
        return "lower"
    return "title" if text.istitle() else "upper" if text.isupper() else "mixed"


def _enclosed(texts: list[str], pairs: dict[str, str]) -> NDArray:
    """Flag the words after an opening mark, up to and including its closing one."""
    inside = numpy.zeros(len(texts), bool)
    opened, closer = 0, None
    for word, text in enumerate(texts):
        if word - opened > LONGEST_ENCLOSURE:
            closer = None
        if text == closer:
            inside[opened + 1 : word + 1], closer = True, None
        elif closer is None and text in pairs:
            opened, closer = word, pairs[text]
    return inside


def _character_types(features: Features) -> dict:
    counts = {text: Counter(map(_character_type, text)) for text in set(features.texts)}
    return {kind: [counts[text][kind] for text in features.texts] for kind in CHARACTER_TYPES}


def _character_type(character: str) -> str:
    if not character.isalpha():
        return "digits" if character.isdigit() else "others"
    plain = unicodedata.normalize("NFD", character.lower())[0]
    return "vowels" if plain in "aeiouıøæаеиоуыэюяαεηιουω" else "consonants"


def _tags(features: Features) -> dict:
    pos, tag = features.doc.to_array(["POS", "TAG"])[features.words.tokens].T
    if not (pos.any() or tag.any()):
        raise MissingAnnotation(
            "needs part-of-speech tags, and this Doc has none. "
            "Put udpipe_tagger or a spaCy tagger earlier in the pipeline."
        )
    return {"pos": numpy.where(pos, pos, tag), "tag": numpy.where(tag, tag, pos)}


def _sentences(features: Features) -> dict:
    if not features.doc.has_annotation("SENT_START"):
        raise MissingAnnotation(
            "needs sentences, and this Doc has none. "
            "Put ensemble_sentencer or a parser earlier in the pipeline."
        )
    starts = features.words.sentence_starts()
    starts[0] = True
    sentence = starts.cumsum() - 1
    lengths = numpy.bincount(sentence)[sentence]
    before = numpy.arange(len(features)) - numpy.flatnonzero(starts)[sentence]
    return {
        "sentence_start": starts,
        "sentence_length": lengths,
        "sentence_position": sentence / (sentence[-1] + 1),
        "words_before": before,
        "words_after": lengths - before - 1,
        "udpipe_parsed": [bool(UDPIPE_PARSED.get(features.doc))] * len(features),
    }


def _syntax(features: Features) -> dict:
    if not features.doc.has_annotation("DEP"):
        raise MissingAnnotation(
            "needs a dependency parse, and this Doc has none. "
            "Put udpipe_parser or a spaCy parser earlier in the pipeline. To train on a spaCy "
            "parser's syntax, run it over the reference Docs first."
        )
    return syntax_columns(features.words)


def _udpipe_starts(features: Features) -> dict:
    offsets = UDPIPE_STARTS.get(features.doc)
    if offsets is None:
        raise MissingAnnotation(
            "needs UDPipe's sentence starts, and this Doc has none. "
            "Put udpipe_tagger earlier in the pipeline."
        )
    return {"udpipe_start": numpy.isin(features.words.non_space_offsets()[:-1], offsets)}


CHARACTER_TYPES = ("vowels", "consonants", "digits", "others")
# The function that computes each column, together with the other columns of its group.
SOURCES: dict[str, Callable[[Features], dict]] = {
    **dict.fromkeys(("word", "suffix", "first", "last", "case", "length", "frequency"), _surface),
    **dict.fromkeys(("quoted", "bracketed", "genre", "position", "paragraph_start"), _surface),
    **dict.fromkeys(("to_prev", "to_next"), _surface),
    **dict.fromkeys(CHARACTER_TYPES, _character_types),
    **dict.fromkeys(("pos", "tag"), _tags),
    **dict.fromkeys(("sentence_start", "sentence_length", "sentence_position"), _sentences),
    **dict.fromkeys(("words_before", "words_after", "udpipe_parsed"), _sentences),
    **dict.fromkeys(SYNTAX_COLUMNS, _syntax),
    "udpipe_start": _udpipe_starts,
}


def window(names: Iterable[str], radius: int) -> list[str]:
    """Return the names of the features at a word and at `radius` neighbours on each side."""
    steps = ["", *(side * far for far in range(1, radius + 1) for side in ("prev.", "next."))]
    return [step + name for name in names for step in steps]

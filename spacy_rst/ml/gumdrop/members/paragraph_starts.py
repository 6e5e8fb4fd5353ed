"""GumDrop's Wikipedia sentencer: a word that often starts paragraphs also starts sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy
import srsly

from ....errors import RstError
from ..features import Documents, Features
from ..protocols import Floats, GoldLabels, binary

WORD = re.compile(r"[\u2e80-\u9fff]|\w+|\S")  # Chinese has no spaces, so a character is a word
SENTENCE_END = re.compile(r"[.?!。？！]")
MIN_COUNT = 10
MIN_RATIO = 0.5


class ParagraphStartsMember:
    """The member `spacy_rst.ParagraphStartsMember.v1`.

    text: a file of raw text with one paragraph a line, or None to use the training sentences.
    """

    def __init__(self, text: Path | None) -> None:
        self.text = text
        self.starters: dict[str, tuple[float, int]] | None = None

    def fit(self, docs: Documents, labels: GoldLabels, n_labels: int) -> None:
        """Find the words that start paragraphs. Raises RstError if the text file is not UTF-8."""
        if self.text is None:
            self.starters = _starters(_sentences(docs, labels))
        elif self.starters is None:  # the same in every fold
            try:
                with self.text.open(encoding="utf-8-sig") as paragraphs:
                    self.starters = _starters(paragraphs)
            except UnicodeDecodeError:
                raise RstError(f"{self.text} is not UTF-8. Save it as UTF-8.") from None

    def predict(self, doc: Features) -> Floats:
        """Return an array of shape (words, 3): two probabilities, and the count of starts."""
        starters = self.starters or {}
        firsts = (WORD.findall(text)[0] for text in doc.texts)
        ratios, counts = numpy.array([starters.get(first, (0, 0)) for first in firsts]).T
        return binary(ratios, counts)

    def to_bytes(self) -> bytes:
        """Serialise the words with their ratios and counts."""
        return srsly.msgpack_dumps(self.starters)

    def from_bytes(self, data: bytes) -> None:
        """Restore the words that `to_bytes` stored."""
        self.starters = srsly.msgpack_loads(data)


def _starters(paragraphs: Iterable[str]) -> dict[str, tuple[float, int]]:
    """Return the ratio and count of starts for each word that often starts a paragraph.

    Only a paragraph's first sentence is counted, because only its start is certain.
    """
    initial: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for paragraph in paragraphs:
        words = WORD.findall(SENTENCE_END.split(paragraph, maxsplit=1)[0])
        initial.update(words[:1])
        total.update(words)
    return {
        word: (count / total[word], count)
        for word, count in initial.items()
        if count > MIN_COUNT and count / total[word] > MIN_RATIO
    }


def _sentences(docs: Documents, labels: GoldLabels) -> Iterator[str]:
    for doc, starts in zip(docs, labels, strict=True):
        edges = [*numpy.flatnonzero(starts).tolist(), len(doc)]
        yield from (" ".join(doc.texts[part]) for part in map(slice, edges, edges[1:]))

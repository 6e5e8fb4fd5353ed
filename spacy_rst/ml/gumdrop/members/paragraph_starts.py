"""The Wikipedia sentencer: a word that starts paragraphs must be one that starts sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy
import srsly

from ....errors import RstError
from ..features import Features
from ..protocols import Floats, WordLabels, binary

WORD = re.compile(r"[\u2e80-\u9fff]|\w+|\S")  # Chinese has no spaces, so a character is a word
SENTENCE_END = re.compile(r"[.?!。？！]")
MIN_COUNT = 10
MIN_RATIO = 0.5


class ParagraphStartsMember:
    def __init__(self, text: Path | None) -> None:
        """`text` has one paragraph a line. Without it, the training sentences stand in."""
        self.text = text
        self.starters: dict[str, tuple[float, int]] | None = None

    def fit(self, docs: Sequence[Features], labels: Sequence[WordLabels], n_labels: int) -> None:
        if self.text is None:
            self.starters = _starters(_sentences(docs, labels))
        elif self.starters is None:  # the same in every fold
            try:
                with self.text.open(encoding="utf-8-sig") as paragraphs:
                    self.starters = _starters(paragraphs)
            except UnicodeDecodeError:
                raise RstError(f"{self.text} is not UTF-8. Save it as UTF-8.") from None

    def predict(self, doc: Features) -> Floats:
        starters = self.starters or {}
        firsts = (WORD.findall(text)[0] for text in doc.texts)
        ratios, counts = numpy.array([starters.get(first, (0, 0)) for first in firsts]).T
        return binary(ratios, counts)

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self.starters)

    def from_bytes(self, data: bytes) -> None:
        self.starters = srsly.msgpack_loads(data)


def _starters(paragraphs: Iterable[str]) -> dict[str, tuple[float, int]]:
    """Only a paragraph's first sentence counts: there, what starts a sentence is certain."""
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


def _sentences(docs: Sequence[Features], labels: Sequence[WordLabels]) -> Iterator[str]:
    for doc, starts in zip(docs, labels, strict=True):
        edges = [*numpy.flatnonzero(starts).tolist(), len(doc)]
        yield from (" ".join(doc.texts[part]) for part in map(slice, edges, edges[1:]))

"""GumDrop's frequency detector: how often a run of words was a connective in training."""

from collections import Counter
from collections.abc import Iterator

import numpy
import srsly

from ..features import Documents, Features
from ..protocols import Floats, GoldLabels

LONGEST = 5  # words


class FrequencyMember:
    """The member `spacy_rst.FrequencyMember.v1`."""

    def __init__(self) -> None:
        self.phrases: dict[str, tuple[float, int]] = {}

    def fit(self, docs: Documents, labels: GoldLabels, n_labels: int) -> None:
        """Count each connective, and the share of its phrase's occurrences that are connectives."""
        marked: Counter[str] = Counter()
        for doc, gold in zip(docs, labels, strict=True):
            for first in numpy.flatnonzero(gold == 1).tolist():
                end = first + 1
                while end < len(gold) and gold[end] == 2:
                    end += 1
                if end - first <= LONGEST:
                    marked[" ".join(doc.texts[first:end]).lower()] += 1
        seen = Counter(phrase for doc in docs for *_, phrase in _runs(doc) if phrase in marked)
        self.phrases = {phrase: (count / seen[phrase], count) for phrase, count in marked.items()}

    def predict(self, doc: Features) -> Floats:
        """Return an array of shape (words, 5), from the longest known phrase over each word.

        The first three columns are the probabilities of the tags O, B and I. A phrase is a
        connective as often as it was one in training. The last two are that count, and its length
        in words.
        """
        rows = numpy.zeros((len(doc), 5), numpy.float32)
        for first, end, phrase in _runs(doc):
            if phrase in self.phrases:
                ratio, count = self.phrases[phrase]
                rows[first:end, 1:] = (0, ratio, count, end - first)
                rows[first, 1:3] = (ratio, 0)
        rows[:, 0] = 1 - rows[:, 1] - rows[:, 2]
        return rows

    def to_bytes(self) -> bytes:
        """Serialise the phrases with their shares and counts."""
        return srsly.msgpack_dumps(self.phrases)

    def from_bytes(self, data: bytes) -> None:
        """Restore the phrases that `to_bytes` stored."""
        self.phrases = srsly.msgpack_loads(data)


def _runs(doc: Features) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and text of each run of up to LONGEST words, the shortest first."""
    for length in range(1, LONGEST + 1):
        for first in range(len(doc) - length + 1):
            yield first, first + length, " ".join(doc.texts[first : first + length]).lower()

"""The bag-of-words counter: ridge regression for the number of EDUs in a sentence."""

from collections.abc import Sequence

import numpy
import srsly
from numpy.typing import NDArray

from ..features import Features, available, joined
from ..protocols import Floats, WordLabels, binary
from ..vocabulary import Categories, frequent, numbered

TOP_WORDS = 200


class CounterMember:
    def __init__(self) -> None:
        self.known: dict[str, Categories] = {}
        self.weights = numpy.zeros(0)
        self.bias = 0.0

    def fit(self, docs: Sequence[Features], labels: Sequence[WordLabels], n_labels: int) -> None:
        from sklearn.linear_model import RidgeCV

        names = available(["word", "pos"], docs)
        self.known = {name: frequent(joined(docs, name), at_most=TOP_WORDS) for name in names}
        bags = numpy.concatenate([self._bags(doc) for doc in docs])
        counts = numpy.bincount(_sentence_numbers(docs), numpy.concatenate(labels) == 1)
        model = RidgeCV(alphas=numpy.logspace(-1, 3, 9)).fit(bags, counts)
        self.weights, self.bias = model.coef_, float(model.intercept_)

    def predict(self, doc: Features) -> Floats:
        """The first EDU goes to the sentence's first word, and the rest is spread evenly."""
        counts = (self._bags(doc) @ self.weights + self.bias)[_sentence_numbers([doc])]
        spread = (counts - 1) / numpy.maximum(doc["sentence_length"] - 1, 1)
        return binary(numpy.where(doc["sentence_start"], counts, spread).clip(0.01, 0.99), counts)

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps([self.known, self.weights, self.bias])

    def from_bytes(self, data: bytes) -> None:
        self.known, self.weights, self.bias = srsly.msgpack_loads(data)

    def _bags(self, doc: Features) -> NDArray:
        sentences = _sentence_numbers([doc])
        bags = []
        for name, known in self.known.items():
            bags.append(numpy.zeros((sentences[-1] + 1, len(known) + 1)))
            numpy.add.at(bags[-1], (sentences, numbered(doc[name], known)), 1)
        return numpy.hstack(bags)


def _sentence_numbers(docs: Sequence[Features]) -> NDArray[numpy.int64]:
    return joined(docs, "sentence_start").astype(numpy.int64).cumsum() - 1

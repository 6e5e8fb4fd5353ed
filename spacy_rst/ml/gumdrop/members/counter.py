"""GumDrop's bag-of-words counter: a ridge regression for the number of EDUs in a sentence."""

import numpy
from numpy.typing import NDArray

from ..features import Documents, Features, available, joined
from ..protocols import Floats, GoldLabels, binary
from ..vocabulary import frequent, numbered
from .linear import LinearMember

TOP_WORDS = 200


class CounterMember(LinearMember):
    """The member `spacy_rst.CounterMember.v1`. It needs sentences."""

    def fit(self, docs: Documents, labels: GoldLabels, n_labels: int) -> None:
        """Fit the regression, and choose its regularisation by cross-validation."""
        from sklearn.linear_model import RidgeCV

        names = available(["word", "pos"], docs)
        self.known = {name: frequent(joined(docs, name), at_most=TOP_WORDS) for name in names}
        bags = numpy.concatenate([self._bags(doc) for doc in docs])
        counts = numpy.bincount(_sentence_numbers(docs), numpy.concatenate(labels) == 1)
        model = RidgeCV(alphas=numpy.logspace(-1, 3, 9)).fit(bags, counts)
        self.weights, self.bias = model.coef_, float(model.intercept_)

    def predict(self, doc: Features) -> Floats:
        """Return an array of shape (words, 3): two probabilities, and the sentence's count of EDUs.

        The predicted count is shared out as probabilities. The sentence's first word gets up to 1,
        and its other words share the rest evenly.
        """
        counts = (self._bags(doc) @ self.weights + self.bias)[_sentence_numbers([doc])]
        spread = (counts - 1) / numpy.maximum(doc["sentence_length"] - 1, 1)
        return binary(numpy.where(doc["sentence_start"], counts, spread).clip(0.01, 0.99), counts)

    def _bags(self, doc: Features) -> NDArray:
        """Count each sentence's words and tags, in an array of shape (sentences, features)."""
        sentences = _sentence_numbers([doc])
        bags = []
        for name, known in self.known.items():
            bags.append(numpy.zeros((sentences[-1] + 1, len(known) + 1)))
            numpy.add.at(bags[-1], (sentences, numbered(doc[name], known)), 1)
        return numpy.hstack(bags)


def _sentence_numbers(docs: Documents) -> NDArray[numpy.int64]:
    return joined(docs, "sentence_start").astype(numpy.int64).cumsum() - 1

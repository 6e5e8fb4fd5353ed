"""The logistic regression sentencer: characters, tags and counts in a window of five words."""

from collections.abc import Sequence
from typing import Any

import numpy
import srsly
from scipy import sparse
from scipy.special import expit

from ..features import CHARACTER_TYPES, Features, available, joined, window
from ..protocols import Floats, WordLabels, binary
from ..vocabulary import Categories, frequent, numbered

CATEGORIES = window(["first", "last", "case", "pos", "tag"], 2)
NUMBERS = window([*CHARACTER_TYPES, "length", "frequency", "paragraph_start"], 2)
STRENGTHS = [0.3, 1.0, 3.0]  # inverse regularisation, chosen by cross-validation


class LogisticMember:
    def __init__(self) -> None:
        self.strength = 1.0
        self.known: dict[str, Categories] = {}
        self.weights = numpy.zeros(0)
        self.bias = 0.0

    def tune(self, docs: Sequence[Features], labels: Sequence[WordLabels], *_: object) -> None:
        from sklearn.model_selection import GridSearchCV

        self._learn_categories(docs)
        search = GridSearchCV(
            self._estimator(), {"C": STRENGTHS}, scoring="neg_log_loss", cv=2, refit=False
        )
        self.strength = search.fit(self._rows(docs), numpy.concatenate(labels)).best_params_["C"]

    def fit(self, docs: Sequence[Features], labels: Sequence[WordLabels], n_labels: int) -> None:
        self._learn_categories(docs)
        model = self._estimator().fit(self._rows(docs), numpy.concatenate(labels))
        self.weights, self.bias = model.coef_[0], float(model.intercept_[0])

    def predict(self, doc: Features) -> Floats:
        return binary(expit(self._rows([doc]) @ self.weights + self.bias))

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps([self.known, self.weights, self.bias])

    def from_bytes(self, data: bytes) -> None:
        self.known, self.weights, self.bias = srsly.msgpack_loads(data)

    def _estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=self.strength, solver="liblinear", tol=1e-3, random_state=0)

    def _learn_categories(self, docs: Sequence[Features]) -> None:
        names = available(CATEGORIES, docs)
        self.known = {name: frequent(joined(docs, name), at_least=2) for name in names}

    def _rows(self, docs: Sequence[Features]) -> sparse.csr_matrix:
        width, columns = 0, []
        for name, known in self.known.items():
            columns.append(width + numbered(joined(docs, name), known))
            width += len(known) + 1
        ones = numpy.column_stack(columns).ravel()
        starts = numpy.arange(0, len(ones) + 1, len(columns))
        one_hot = sparse.csr_matrix((numpy.ones(len(ones)), ones, starts), (len(starts) - 1, width))
        numbers = numpy.log1p(numpy.column_stack([joined(docs, name) for name in NUMBERS]))
        return sparse.hstack([one_hot, sparse.csr_matrix(numbers)], format="csr")

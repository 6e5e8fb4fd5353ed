"""GumDrop's logistic regression sentencer: characters, tags and counts in a window of five."""

from typing import Any

import numpy
from scipy import sparse
from scipy.special import expit

from ..features import CHARACTER_TYPES, Documents, Features, available, joined, window
from ..protocols import Floats, GoldLabels, binary
from ..vocabulary import frequent, numbered
from .linear import LinearMember

CATEGORIES = window(["first", "last", "case", "pos", "tag"], 2)
NUMBERS = window([*CHARACTER_TYPES, "length", "frequency", "paragraph_start"], 2)
STRENGTHS = [0.3, 1.0, 3.0]  # inverse regularisation, chosen by cross-validation


class LogisticMember(LinearMember):
    """The member `spacy_rst.LogisticMember.v1`."""

    strength = 1.0  # until `tune` chooses one

    def tune(self, docs: Documents, labels: GoldLabels, *_: object) -> None:
        """Choose the regularisation by cross-validation on the training words, without dev."""
        from sklearn.model_selection import GridSearchCV

        self._learn_categories(docs)
        search = GridSearchCV(
            self._estimator(), {"C": STRENGTHS}, scoring="neg_log_loss", cv=2, refit=False
        )
        self.strength = search.fit(self._rows(docs), numpy.concatenate(labels)).best_params_["C"]

    def fit(self, docs: Documents, labels: GoldLabels, n_labels: int) -> None:
        """Fit the regression."""
        self._learn_categories(docs)
        model = self._estimator().fit(self._rows(docs), numpy.concatenate(labels))
        self.weights, self.bias = model.coef_[0], float(model.intercept_[0])

    def predict(self, doc: Features) -> Floats:
        """Return probabilities of shape (words, 2)."""
        return binary(expit(self._rows([doc]) @ self.weights + self.bias))

    def _estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=self.strength, solver="liblinear", tol=1e-3, random_state=0)

    def _learn_categories(self, docs: Documents) -> None:
        names = available(CATEGORIES, docs)
        self.known = {name: frequent(joined(docs, name), at_least=2) for name in names}

    def _rows(self, docs: Documents) -> sparse.csr_matrix:
        """Return one-hot categories and the logs of the numbers, of shape (words, features)."""
        width, columns = 0, []
        for name, known in self.known.items():
            columns.append(width + numbered(joined(docs, name), known))
            width += len(known) + 1
        ones = numpy.column_stack(columns).ravel()
        starts = numpy.arange(0, len(ones) + 1, len(columns))
        one_hot = sparse.csr_matrix((numpy.ones(len(ones)), ones, starts), (len(starts) - 1, width))
        numbers = numpy.log1p(numpy.column_stack([joined(docs, name) for name in NUMBERS]))
        return sparse.hstack([one_hot, sparse.csr_matrix(numbers)], format="csr")

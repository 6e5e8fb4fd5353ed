"""scikit-learn's tree ensembles as metalearners.

They predict from plain arrays of nodes, which can be saved without pickle.
"""

from typing import Any

import numpy
import srsly
from numpy.typing import NDArray
from scipy.special import softmax

from .protocols import Floats, WordLabels

ROWS_AT_ONCE = 4096


class Forest:
    """A random forest or extra trees, which predict the mean of their leaves' label shares.

    estimator: the name of a class in `sklearn.ensemble`, which is given the further settings.
    """

    def __init__(self, estimator: str, **settings: Any) -> None:
        self.estimator = estimator
        self.settings = settings
        self.nodes: dict[str, NDArray] = {}

    def fit(self, table: Floats, labels: WordLabels, n_labels: int) -> None:
        """Train on a table of shape (words, columns), with labels of shape (words,)."""
        model = self._fitted(table, labels)
        trees = [estimator.tree_ for estimator in model.estimators_]
        shares = [tree.value[:, 0] / len(trees) for tree in trees]
        self._store_trees(trees, numpy.concatenate(shares) @ numpy.eye(n_labels)[model.classes_])

    def predict(self, table: Floats) -> Floats:
        """Return probabilities of shape (words, labels) for a table of shape (words, columns)."""
        return self._leaf_sums(table).astype(numpy.float32)

    def to_bytes(self) -> bytes:
        """Serialise the arrays of nodes."""
        return srsly.msgpack_dumps(self.nodes)

    def from_bytes(self, data: bytes) -> None:
        """Restore the nodes that `to_bytes` stored."""
        self.nodes = srsly.msgpack_loads(data)

    def _fitted(self, table: Floats, labels: WordLabels) -> Any:
        from sklearn import ensemble  # slow to import, and needed only for training

        estimator = getattr(ensemble, self.estimator)
        return estimator(random_state=0, **self.settings).fit(table, labels)

    def _store_trees(self, trees: list, values: NDArray) -> None:
        """Lay the trees' nodes end to end, with their `values`, of shape (nodes, labels)."""
        roots = numpy.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = [
            numpy.column_stack([tree.children_left, tree.children_right]) + root
            for tree, root in zip(trees, roots, strict=True)
        ]
        self.nodes = {
            "roots": roots,
            "children": numpy.concatenate(children).astype(numpy.int32),
            "feature": numpy.concatenate([tree.feature for tree in trees]).astype(numpy.int32),
            "threshold": numpy.concatenate([tree.threshold for tree in trees]),
            "value": values.astype(numpy.float32),
        }

    def _leaf_sums(self, table: Floats) -> NDArray:
        """Sum the values of the leaves that each row reaches, to shape (words, labels)."""
        roots, feature = self.nodes["roots"], self.nodes["feature"]
        sums = []
        for rows in numpy.split(table, range(ROWS_AT_ONCE, len(table), ROWS_AT_ONCE)):
            at = numpy.tile(roots, len(rows))
            moving = numpy.arange(len(at))
            while len(moving := moving[feature[at[moving]] >= 0]):  # a leaf's feature is negative
                nodes = at[moving]
                right = rows[moving // len(roots), feature[nodes]] > self.nodes["threshold"][nodes]
                at[moving] = self.nodes["children"][nodes, right.astype(int)]
            sums.append(self.nodes["value"][at.reshape(len(rows), -1)].sum(1, numpy.float64))
        return numpy.concatenate(sums)


class BoostedForest(Forest):
    """Gradient boosting, in which the leaves add to each label's logit."""

    def fit(self, table: Floats, labels: WordLabels, n_labels: int) -> None:
        """Train on a table of shape (words, columns), with labels of shape (words,)."""
        model = self._fitted(table, labels)
        scored = model.classes_[-model.estimators_.shape[1] :]  # of two labels, only the second
        trees, values = [], []
        for stage in model.estimators_:
            for label, estimator in zip(scored, stage, strict=True):
                trees.append(estimator.tree_)
                values.append(estimator.tree_.value[:, 0] * numpy.eye(n_labels)[label])
        self._store_trees(trees, model.learning_rate * numpy.concatenate(values))
        scores = numpy.full(n_labels, -numpy.inf)
        scores[model.classes_] = 0
        scores[scored] = model.decision_function(table[:1])[0]
        self.nodes["prior"] = scores - self._leaf_sums(table[:1])[0]

    def predict(self, table: Floats) -> Floats:
        """Return probabilities of shape (words, labels) for a table of shape (words, columns)."""
        return softmax(self.nodes["prior"] + self._leaf_sums(table), axis=1).astype(numpy.float32)

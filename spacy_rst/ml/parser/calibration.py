"""Turns a transition's probability into the probability that its node is wholly right.

A right node needs the right span too, which grows less likely with the node's size. So a logistic
regression (Platt 1999) reads the transition's probability, the node's size, and the lower of its
children's scores.
"""

from collections.abc import Sequence

import numpy

from ...tree.flat import FlatTree
from .decoding import SCORE_DIGITS
from .probabilities import Floats

MIN_NODES = 50  # with fewer, scores stay as they are
CERTAIN = 1 - 10**-SCORE_DIGITS


def calibrated(tree: FlatTree, weights: Sequence[float]) -> FlatTree:
    """Return a copy of the tree with calibrated scores, by the weights from `fit_weights`.

    An EDU keeps its score, and a node without a score gets none.
    """
    nodes, rows = _features(tree)
    probabilities = 1 / (1 + numpy.exp(-(rows * weights).sum(axis=1)))
    scores = list(tree["scores"])
    for node, probability in zip(nodes, probabilities.round(SCORE_DIGITS).tolist(), strict=True):
        scores[node] = probability
    return {**tree, "scores": scores}


def fit_weights(trees: Sequence[tuple[FlatTree, Sequence[bool]]]) -> list[float] | None:
    """Fit the regression's weights to parsed trees whose scores are not yet calibrated.

    trees: each tree, with a flag for each of its nodes that tells whether it is wholly right.
    Returns None if there are too few nodes, or if all are right or all are wrong.
    """
    from sklearn.linear_model import LogisticRegression

    rows: list[Floats] = []
    truths: list[bool] = []
    for tree, is_right in trees:
        nodes, features = _features(tree)
        rows.extend(features)
        truths.extend(is_right[node] for node in nodes)
    if len(truths) < MIN_NODES or len(set(truths)) < 2:
        return None
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, truths)
    return model.coef_[0].round(4).tolist()


def _features(tree: FlatTree) -> tuple[list[int], Floats]:
    """Return the indices of the scored inner nodes, and their features, of shape (nodes, 6).

    With p for a node's score and n for its number of EDUs, the features are 1, log p, log(1 - p),
    log n, 1 / n, and the lowest score among its children.
    """
    nodes, measures = [], []
    stack: list[tuple[int, float]] = []  # each finished subtree's size in EDUs, and its score
    for node in reversed(range(len(tree["arities"]))):
        arity, score = tree["arities"][node], tree["scores"][node]
        children = [stack.pop() for _ in range(arity)]
        size = sum(edus for edus, _ in children) or 1
        stack.append((size, 1.0 if score is None else score))
        if arity and score is not None:
            nodes.append(node)
            measures.append((score, size, min(child_score for _, child_score in children)))
    score, size, weaker_child = numpy.array(measures, float).reshape(-1, 3).T
    score = score.clip(1 - CERTAIN, CERTAIN)
    columns = numpy.log(score), numpy.log(1 - score), numpy.log(size), 1 / size, weaker_child
    return nodes, numpy.column_stack([numpy.ones(len(nodes)), *columns])

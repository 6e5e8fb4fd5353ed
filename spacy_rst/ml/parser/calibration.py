"""From a transition's probability to the chance that its node is wholly right.

That needs the right span too, which grows less likely with a node's size. So a logistic
regression (Platt 1999) reads the probability, the size, and the doubt in the node's subtree.
"""

from collections.abc import Sequence

import numpy

from ...tree.flat import FlatTree
from .decoding import SCORE_DIGITS
from .probabilities import Floats

LEAST_NODES = 50  # with fewer, scores stay as they are
CERTAIN = 1 - 10**-SCORE_DIGITS


def calibrated(tree: FlatTree, weights: Sequence[float]) -> FlatTree:
    """An EDU's score stays, and so does a node that has none."""
    nodes, rows = _features(tree)
    probabilities = 1 / (1 + numpy.exp(-(rows * weights).sum(axis=1)))
    scores = list(tree["scores"])
    for node, chance in zip(nodes, probabilities.round(SCORE_DIGITS).tolist(), strict=True):
        scores[node] = chance
    return {**tree, "scores": scores}


def fit_weights(trees: Sequence[tuple[FlatTree, Sequence[bool]]]) -> list[float] | None:
    """Each tree comes with whether each of its nodes is wholly right."""
    from sklearn.linear_model import LogisticRegression

    rows: list[Floats] = []
    truths: list[bool] = []
    for tree, is_right in trees:
        nodes, own = _features(tree)
        rows.extend(own)
        truths.extend(is_right[node] for node in nodes)
    if len(truths) < LEAST_NODES or len(set(truths)) < 2:
        return None
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, truths)
    return model.coef_[0].round(4).tolist()


def _features(tree: FlatTree) -> tuple[list[int], Floats]:
    nodes, facts = [], []
    below: list[tuple[int, float]] = []  # each finished subtree's EDUs and score
    for node in reversed(range(len(tree["arities"]))):
        arity, score = tree["arities"][node], tree["scores"][node]
        children = [below.pop() for _ in range(arity)]
        size = sum(edus for edus, _ in children) or 1
        below.append((size, 1.0 if score is None else score))
        if arity and score is not None:
            nodes.append(node)
            facts.append((score, size, min(own for _, own in children)))
    score, size, weaker_child = numpy.array(facts, float).reshape(-1, 3).T
    score = score.clip(1 - CERTAIN, CERTAIN)
    columns = numpy.log(score), numpy.log(1 - score), numpy.log(size), 1 / size, weaker_child
    return nodes, numpy.column_stack([numpy.ones(len(nodes)), *columns])

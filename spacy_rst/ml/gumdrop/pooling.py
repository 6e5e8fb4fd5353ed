"""A weighted product of several answers: few enough weights to fit on a small sample."""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from .protocols import Floats, WordLabels

FLOOR = 1e-4  # an answer of exactly 0 must not veto the others


def pool(answers: Sequence[Floats], contexts: Floats, weights: NDArray | None) -> Floats:
    """Log-probabilities. Without weights, each answer counts the same.

    `contexts` has a row of switches for each word, and each switch adds its row of `weights`:
    one for each answer, then a bias for each label.
    """
    logs = _logs(answers)
    if weights is None:
        weights = _equal(logs, contexts)
    return _pooled(logs, contexts @ weights).astype(numpy.float32)


def fit_pool(answers: Sequence[Floats], contexts: Floats, labels: WordLabels) -> NDArray:
    """The weights that make the labels likeliest, drawn towards equal ones."""
    logs = _logs(answers)
    equal = _equal(logs, contexts)
    truth = numpy.eye(logs.shape[2])[labels]
    stiffness = numpy.array([30.0] * len(answers) + [2.0] * logs.shape[2])

    def loss_and_gradient(flat: NDArray) -> tuple[float, NDArray]:
        drift = flat.reshape(equal.shape)
        pooled = _pooled(logs, contexts @ (equal + drift))
        errors = numpy.exp(pooled) - truth
        by_word = numpy.hstack([numpy.einsum("awl,wl->wa", logs, errors), errors])
        loss = (stiffness * drift**2).sum() / 2 - (pooled * truth).sum()
        return loss, (contexts.T @ by_word + stiffness * drift).ravel()

    start = numpy.zeros(equal.size)
    found = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-6)
    return equal + found.x.reshape(equal.shape)


def _logs(answers: Sequence[Floats]) -> NDArray:
    return numpy.log(numpy.stack(answers).clip(FLOOR, 1))


def _equal(logs: NDArray, contexts: Floats) -> NDArray:
    weights = numpy.zeros((contexts.shape[1], len(logs) + logs.shape[2]))
    weights[0, : len(logs)] = 1 / len(logs)  # the first switch is always on
    return weights


def _pooled(logs: NDArray, weights: NDArray) -> NDArray:
    scores = numpy.einsum("awl,wa->wl", logs, weights[:, : len(logs)]) + weights[:, len(logs) :]
    return log_softmax(scores, axis=1)

"""Log-linear pooling: a weighted product of several models' probabilities.

It has so few weights that a small sample is enough to fit them.
"""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from .protocols import Floats, WordLabels

FLOOR = 1e-4  # a probability of exactly 0 must not veto the others


def pool(predictions: Sequence[Floats], contexts: Floats, weights: NDArray | None) -> Floats:
    """Combine several models' predictions into log-probabilities of shape (words, labels).

    The weights may depend on a word's context, such as whether it starts a sentence: they are the
    sum of the rows of `weights` whose flags are set for that word.

    predictions: for each model, probabilities of shape (words, labels).
    contexts: flags of shape (words, contexts). The first column is always set.
    weights: of shape (contexts, models + labels): an exponent for each model, then a bias for each
        label. With None, all models count the same.
    """
    logs = _logs(predictions)
    if weights is None:
        weights = _equal_weights(logs, contexts)
    return _pooled(logs, contexts @ weights).astype(numpy.float32)


def fit_pool(predictions: Sequence[Floats], contexts: Floats, labels: WordLabels) -> NDArray:
    """Return the weights for `pool` that make the `labels`, of shape (words,), likeliest.

    An L2 penalty draws them towards equal weights and no bias.
    """
    logs = _logs(predictions)
    equal = _equal_weights(logs, contexts)
    truth = numpy.eye(logs.shape[2])[labels]
    l2 = numpy.array([30.0] * len(predictions) + [2.0] * logs.shape[2])

    def loss_and_gradient(flat: NDArray) -> tuple[float, NDArray]:
        deviation = flat.reshape(equal.shape)
        pooled = _pooled(logs, contexts @ (equal + deviation))
        errors = numpy.exp(pooled) - truth
        by_word = numpy.hstack([numpy.einsum("awl,wl->wa", logs, errors), errors])
        loss = (l2 * deviation**2).sum() / 2 - (pooled * truth).sum()
        return loss, (contexts.T @ by_word + l2 * deviation).ravel()

    start = numpy.zeros(equal.size)
    result = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-6)
    return equal + result.x.reshape(equal.shape)


def _logs(predictions: Sequence[Floats]) -> NDArray:
    """Return log-probabilities of shape (models, words, labels)."""
    return numpy.log(numpy.stack(predictions).clip(FLOOR, 1))


def _equal_weights(logs: NDArray, contexts: Floats) -> NDArray:
    weights = numpy.zeros((contexts.shape[1], len(logs) + logs.shape[2]))
    weights[0, : len(logs)] = 1 / len(logs)  # the first context is always set
    return weights


def _pooled(logs: NDArray, weights: NDArray) -> NDArray:
    """Pool the `logs` with weights for each word, of shape (words, models + labels)."""
    scores = numpy.einsum("awl,wa->wl", logs, weights[:, : len(logs)]) + weights[:, len(logs) :]
    return log_softmax(scores, axis=1)

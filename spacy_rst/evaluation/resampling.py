"""How much a score owes to the choice of documents: confidence intervals and a paired test.

A score is a ratio of two sums over documents, as F1 is. So a document is given as a row of two
numbers, its numerator and its denominator. For a difference, the row has those of both systems.
The rows are sorted and the draws are seeded, so a result depends only on which rows there are.
"""

from collections.abc import Iterable, Iterator

import numpy
from numpy.typing import NDArray

CONFIDENCE = 0.95
RESAMPLES = 9_999
SEED = 0
FEWEST_DOCUMENTS = 5  # for an interval
# A resample of documents that all score alike has no standard error. Without this floor under the
# ratio of its error to the sample's, one flaw in a perfect corpus would give the interval 0 to 1.
LEAST_ERROR = 1 / 3
BATCH = 300_000  # how many documents are drawn at once, which bounds the memory

Row = tuple[float, ...]
Floats = NDArray[numpy.float64]


def interval(documents: Iterable[Row]) -> list[float] | None:
    """Return the confidence interval of a score, or of the first system's less the second's.

    It is the symmetric studentized bootstrap interval. Those of `scipy.stats.bootstrap` are too
    narrow for a few dozen documents.
    Returns None if too few documents have anything to score.
    """
    rows, sign = _canonical(documents)
    if len(rows) < FEWEST_DOCUMENTS:
        return None
    [score], [error] = _scores_and_errors(numpy.ones((1, len(rows))), rows)
    radius = 0.0
    if error:
        batches = [_scores_and_errors(weights, rows) for weights in _resamples(len(rows))]
        scores, errors = numpy.concatenate(batches, axis=1)
        distances = abs(scores - score) / numpy.maximum(errors / error, LEAST_ERROR)
        radius = numpy.quantile(distances, CONFIDENCE)
    lowest = 0 if rows.shape[1] == 2 else -1
    return numpy.clip([sign * score - radius, sign * score + radius], lowest, 1).tolist()


def p_value(documents: Iterable[Row]) -> float | None:
    """Return the two-sided p-value of a paired permutation test of two systems' difference.

    The test swaps the systems' results on some documents, in every way if there are few enough.
    Returns None if fewer than two documents have anything to score.
    """
    from scipy.stats import permutation_test  # its import takes half a second

    rows, _ = _canonical(documents)
    if len(rows) < 2:
        return None
    totals, changes = rows.sum(axis=0), numpy.roll(rows, 2, axis=1) - rows

    def distance(is_swapped: Floats, _: Floats, axis: int) -> Floats:
        sums = (totals + numpy.ascontiguousarray(is_swapped) @ changes).T
        return abs(_ratio(*sums[:2]) - _ratio(*sums[2:]))

    test = permutation_test(
        (numpy.zeros(len(rows)), numpy.ones(len(rows))),  # which system each result came from
        distance,
        permutation_type="samples",
        alternative="greater",
        n_resamples=RESAMPLES,
        batch=_batch_size(len(rows)),
        rng=SEED,
    )
    return float(test.pvalue)


def _canonical(documents: Iterable[Row]) -> tuple[Floats, int]:
    """Return the rows that are not empty, in an order that their values alone decide.

    That holds for the two systems too. The sign is -1 if those have changed places.
    """
    rows = sorted(filter(any, documents))
    swapped = sorted(row[2:] + row[:2] for row in rows)
    return numpy.array(min(rows, swapped), float), -1 if swapped < rows else 1


def _resamples(documents: int) -> Iterator[Floats]:
    """Yield batches of how often each document is drawn, in the shape (resamples, documents)."""
    rng, batch = numpy.random.default_rng(SEED), _batch_size(documents)
    for done in range(0, RESAMPLES, batch):
        size = min(batch, RESAMPLES - done)
        drawn = rng.integers(documents, size=(size, documents))
        drawn += documents * numpy.arange(size)[:, None]
        yield numpy.bincount(drawn.ravel(), minlength=drawn.size).reshape(size, -1).astype(float)


def _scores_and_errors(weights: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """Return each resample's score or difference, and its standard error by the delta method."""
    width = rows.shape[1]
    signs = numpy.array([1, -1][: width // 2])
    sums = weights @ rows
    ratios, slopes = _ratio(sums[:, ::2], sums[:, 1::2]), _ratio(signs, sums[:, 1::2])
    gradients = numpy.stack([slopes, -ratios * slopes], axis=-1).reshape(-1, width)
    products = weights @ (rows[:, :, None] * rows[:, None, :]).reshape(len(rows), -1)
    variances = numpy.einsum(
        "ri,rij,rj->r", gradients, products.reshape(-1, width, width), gradients
    )
    return ratios @ signs, numpy.sqrt(variances.clip(0))


def _ratio(numerators: Floats, denominators: Floats) -> Floats:
    return numerators / numpy.maximum(denominators, 1)


def _batch_size(documents: int) -> int:
    return max(BATCH // documents, 1)

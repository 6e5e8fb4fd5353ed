"""Numbers the categories that were seen in training."""

import numpy
from numpy.typing import NDArray

Categories = NDArray[numpy.uint64]


def frequent(column: Categories, *, at_least: int = 1, at_most: int | None = None) -> Categories:
    """Return a column's commonest categories, sorted, of shape (known,).

    at_least: how often a category must occur.
    at_most: how many categories to keep, or None for all.
    """
    values, counts = numpy.unique(column, return_counts=True)
    commonest = numpy.argsort(-counts, kind="stable")[:at_most]
    return numpy.sort(values[commonest[counts[commonest] >= at_least]])


def numbered(column: Categories, known: Categories) -> NDArray[numpy.int64]:
    """Return each entry's place among the sorted `known` categories, of shape (words,).

    Places count from 1, and an unknown category gets 0.
    """
    if not len(known):
        return numpy.zeros(len(column), numpy.int64)
    places = numpy.searchsorted(known, column).clip(max=len(known) - 1)
    return numpy.where(known[places] == column, places + 1, 0)

"""Numbers for the categories that training saw."""

import numpy
from numpy.typing import NDArray

Categories = NDArray[numpy.uint64]


def frequent(column: Categories, *, at_least: int = 1, at_most: int | None = None) -> Categories:
    """The categories that occur `at_least` so often, cut to the commonest, in sorted order."""
    values, counts = numpy.unique(column, return_counts=True)
    commonest = numpy.argsort(-counts, kind="stable")[:at_most]
    return numpy.sort(values[commonest[counts[commonest] >= at_least]])


def numbered(column: Categories, known: Categories) -> NDArray[numpy.int64]:
    """Each entry's place among the known categories, from 1. An unknown one gets 0."""
    if not len(known):
        return numpy.zeros(len(column), numpy.int64)
    places = numpy.searchsorted(known, column).clip(max=len(known) - 1)
    return numpy.where(known[places] == column, places + 1, 0)

"""The measure of the DISRPT shared task, for labels on words."""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray

Labels = Sequence[NDArray[numpy.integer]]  # for each document, an array of shape (words,)


def f_score(gold: Labels, predicted: Labels) -> float:
    """Return F1 over words, where a hit is a word with the right label, other than 0."""
    expected, actual = numpy.concatenate(gold), numpy.concatenate(predicted)
    hits = numpy.count_nonzero((expected == actual) & (expected > 0))
    total = int(numpy.count_nonzero(expected) + numpy.count_nonzero(actual))
    return 2 * int(hits) / max(total, 1)

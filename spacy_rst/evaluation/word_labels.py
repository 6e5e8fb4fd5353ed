"""The shared task's measure: F1 over words, where a hit is a word with the right nonzero label."""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray


def f_score(
    gold: Sequence[NDArray[numpy.integer]], guessed: Sequence[NDArray[numpy.integer]]
) -> float:
    truth, guesses = numpy.concatenate(gold), numpy.concatenate(guessed)
    hits = numpy.count_nonzero((truth == guesses) & (truth > 0))
    total = int(numpy.count_nonzero(truth) + numpy.count_nonzero(guesses))
    return 2 * int(hits) / max(total, 1)

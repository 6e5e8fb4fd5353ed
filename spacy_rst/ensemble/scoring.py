"""The shared task's measure: F1 over words, where a hit is a word with the right nonzero label."""

from collections.abc import Sequence

import numpy

from .protocols import WordLabels


def f_score(gold: Sequence[WordLabels], guessed: Sequence[WordLabels]) -> float:
    truth, guesses = numpy.concatenate(gold), numpy.concatenate(guessed)
    hits = numpy.count_nonzero((truth == guesses) & (truth > 0))
    total = int(numpy.count_nonzero(truth) + numpy.count_nonzero(guesses))
    return 2 * int(hits) / max(total, 1)

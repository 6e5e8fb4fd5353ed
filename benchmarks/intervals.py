"""Measure on simulated corpora how often intervals cover, and how often equal systems differ.

With two treebanks, measure instead how much time the intervals add to scoring them.
Usage: python benchmarks/intervals.py [GOLD PREDICTED]
"""

import sys
import time
from unittest.mock import patch

import numpy

import spacy_rst
from spacy_rst.evaluation import resampling, score_report
from spacy_rst.evaluation.resampling import Floats, interval, p_value

POPULATION = 100_000
CORPORA = 2_000
RESAMPLES = 999  # more would only make each result steadier, and the run longer
# The median number of nodes, the spread of its logarithm, and how much harder long documents are.
KINDS = {"like GUM": (110, 0.35, 0.0), "uneven": (40, 0.9, 0.2)}


def population(rng: numpy.random.Generator, median: int, spread: float, slope: float) -> Floats:
    """Return the numerator and denominator of F1 in many documents, for two equal systems."""
    length, difficulty = rng.normal(size=(2, POPULATION))
    nodes = numpy.ceil(median * numpy.exp(spread * length)).astype(int)
    logits = -0.4 - slope * length + 0.3 * difficulty + 0.2 * rng.normal(size=(2, POPULATION))
    first, second = rng.binomial(nodes, 1 / (1 + numpy.exp(-logits)))
    return numpy.stack([first, nodes, second, nodes], axis=1).astype(float)


@patch.object(resampling, "RESAMPLES", RESAMPLES)
def simulate() -> None:
    """Print the coverage of both kinds of interval, and the size of the paired test."""
    rng = numpy.random.default_rng(0)
    print("corpora, documents: F1 covered, difference covered, p < 0.05")
    for kind, settings in KINDS.items():
        documents = population(rng, *settings)
        truth = documents[:, 0].sum() / documents[:, 1].sum()
        for size in (5, 10, 30, 100):
            outcomes = []
            for _ in range(CORPORA):
                rows = list(map(tuple, rng.choice(documents, size).tolist()))
                score, difference = interval(row[:2] for row in rows), interval(rows)
                p = p_value(rows)
                assert score and difference and p
                covered = score[0] <= truth <= score[1], difference[0] <= 0 <= difference[1]
                outcomes.append((*covered, p < 0.05))
            rates = ", ".join(f"{rate:.1%}" for rate in numpy.mean(outcomes, axis=0))
            print(f"{kind}, {size}: {rates}", flush=True)


def time_intervals(gold: str, predicted: str) -> None:
    """Print how much of the CPU time for scoring goes to the intervals."""
    sides, evaluate = (spacy_rst.read(gold), spacy_rst.read(predicted)), spacy_rst.evaluate
    spent = []

    def timed(rows: list[tuple[float, ...]]) -> list[float] | None:
        start = time.process_time()
        result = interval(rows)
        spent.append(time.process_time() - start)
        return result

    start = time.process_time()
    with patch.object(score_report, "interval", timed):
        evaluate(*sides)
    total = time.process_time() - start
    print(f"{len(spent)} intervals took {sum(spent):.2f} s of {total:.2f} s")


if __name__ == "__main__":
    if sys.argv[1:]:
        time_intervals(*sys.argv[1:])
    else:
        simulate()

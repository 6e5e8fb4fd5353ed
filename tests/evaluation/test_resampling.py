"""Intervals and the paired test, on simulated corpora whose true scores are known."""

from itertools import product

import numpy
import pytest
from scipy.stats import bootstrap

from spacy_rst.evaluation import resampling
from spacy_rst.evaluation.resampling import interval, p_value

TRUTH = 0.4


def corpus(rng, documents, gain=0.0):
    """Documents of many lengths and difficulties, on which the first system is `gain` better."""
    nodes = numpy.ceil(rng.lognormal(4.5, 0.4, documents)).astype(int)
    accuracy = rng.beta(30 * TRUTH, 30 * (1 - TRUTH), documents)
    first, second = rng.binomial(nodes, accuracy + gain), rng.binomial(nodes, accuracy)
    return list(map(tuple, numpy.stack([first, nodes, second, nodes], axis=1).tolist()))


@pytest.fixture
def few_resamples(monkeypatch):
    monkeypatch.setattr(resampling, "RESAMPLES", 199)


@pytest.mark.parametrize("documents", [10, 30])
def test_intervals_cover_95_percent_and_5_percent_of_equal_systems_differ(documents, few_resamples):
    rng, outcomes = numpy.random.default_rng(0), []
    for _ in range(1000):
        rows = corpus(rng, documents)
        (low, high), (least, most) = interval(row[:2] for row in rows), interval(rows)
        outcomes.append((low <= TRUTH <= high, least <= 0 <= most, p_value(rows) <= 0.05))
    assert numpy.mean(outcomes, axis=0) == pytest.approx([0.95, 0.95, 0.05], abs=0.025)


def test_a_better_system_is_found():
    rows = corpus(numpy.random.default_rng(0), 30, gain=0.06)
    low, high = interval(rows)
    assert 0 < low < 0.06 < high
    assert p_value(rows) < 0.01


def test_with_many_documents_the_interval_is_scipys():
    rows = [row[:2] for row in corpus(numpy.random.default_rng(0), 200)]
    expected = bootstrap(
        numpy.transpose(rows), lambda a, b, axis: a.sum(axis) / b.sum(axis), paired=True, rng=0
    )
    assert interval(rows) == pytest.approx(list(expected.confidence_interval), abs=0.001)


def test_with_few_documents_the_test_is_exact():
    rows = [(2, 8, 4, 9), (6, 6, 2, 7), (8, 12, 2, 10), (4, 4, 0, 2), (2, 4, 2, 4), (9, 20, 3, 22)]
    ways = product(*([row, row[2:] + row[:2]] for row in rows))
    distances = [abs(a / b - c / d) for a, b, c, d in (numpy.sum(way, axis=0) for way in ways)]
    assert p_value(rows) == numpy.mean(numpy.array(distances) >= distances[0] - 1e-12)


def test_no_order_of_documents_or_systems_matters_and_nor_do_empty_documents():
    rows = corpus(numpy.random.default_rng(0), 20)
    others = [(0, 0, 0, 0), *reversed(rows)]
    swapped = [row[2:] + row[:2] for row in rows]
    assert p_value(rows) == p_value(others) == p_value(swapped)
    assert interval(rows) == interval(others) == [-end for end in reversed(interval(swapped))]


def test_identical_systems_and_perfect_ones():
    rows = [row[:2] * 2 for row in corpus(numpy.random.default_rng(0), 20)]
    assert (interval(rows), p_value(rows)) == ([0, 0], 1)
    assert interval([(n, n) for n in range(1, 9)]) == [1, 1]
    low, high = interval([(100, 100)] * 29 + [(98, 100)])
    assert 0.99 < low < 2998 / 3000 < high == 1


def test_too_few_documents():
    assert interval([(1, 2), (2, 3), (1, 4), (3, 5), (0, 0)]) is None
    assert interval([]) is p_value([]) is p_value([(1, 2, 2, 2)]) is None

from itertools import pairwise, product

import numpy
import pytest
import torch
from scipy.special import logsumexp, softmax

from spacy_rst.ml.gumdrop.members import crf


@pytest.mark.parametrize(("length", "n_labels"), list(product(range(1, 7), (2, 3))))
def test_against_all_paths(length, n_labels):
    rng = numpy.random.default_rng(length)
    emissions = rng.normal(size=(length, n_labels))
    transitions = rng.normal(size=(n_labels, n_labels))
    paths = numpy.array(list(product(range(n_labels), repeat=length)))
    scores = numpy.array(
        [
            emissions[range(length), path].sum() + sum(transitions[m] for m in pairwise(path))
            for path in paths
        ]
    )
    tensors = torch.tensor(emissions), torch.tensor(transitions)

    loss = crf.negative_log_likelihood(tensors[0][None], tensors[1], torch.tensor(paths[-2:-1]))
    assert loss.item() == pytest.approx(logsumexp(scores) - scores[-2])
    expected = numpy.tensordot(softmax(scores), numpy.eye(n_labels)[paths], 1)
    assert crf.marginals(*tensors).numpy() == pytest.approx(expected)
    best, totals = crf.best_paths(emissions, transitions, 5)
    order = numpy.argsort(-scores)[:5]
    assert best.tolist() == paths[order].tolist()
    assert totals == pytest.approx(scores[order])

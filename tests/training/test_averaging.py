"""Averaging the weights of several fine-tunings."""

import torch

import spacy_rst
from spacy_rst.ml.shim import pipeline_shims
from spacy_rst.training.averaging import average_into


def test_weights_are_averaged_and_a_frozen_one_keeps_its_bits(toy_model):
    pipelines = [spacy_rst.load(toy_model) for _ in range(3)]
    weights = [[*[*pipeline_shims(nlp)][-1].network.parameters()] for nlp in pipelines]
    for number, (frozen, learnt, *_) in enumerate(weights):
        frozen.data.fill_(-0.0)
        learnt.data.fill_(number)
    average_into(pipelines[0], pipelines[1:])
    frozen, learnt, *_ = weights[0]
    assert torch.signbit(frozen).all() and (learnt == 1).all()

import numpy
import pytest
import spacy
import torch
import toy

from spacy_rst.encoder.int8 import Int8Runner
from spacy_rst.encoder.tiles import TileRunner, has_tiles

needs_tiles = pytest.mark.skipif(not has_tiles(), reason="this CPU has no AMX")


def shim_of(nlp):
    return nlp.get_pipe("transformer").model.shims[0]


def test_a_cap_on_instructions_brings_back_int8(toy_model, monkeypatch):
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX512_CORE_VNNI")
    assert isinstance(shim_of(spacy.load(toy_model)).runner(), Int8Runner)


@needs_tiles
def test_tiles_give_nearly_the_vectors_of_torch(toy_model):
    shim, ids = shim_of(spacy.load(toy_model)), numpy.arange(40).reshape(2, 20) % 15 + 5
    assert isinstance(shim.runner(), TileRunner)
    exact = shim.network.transformer.eval()(torch.as_tensor(ids))[0]
    assert (shim.runner()(ids) - exact).norm() < 0.02 * exact.norm()


@needs_tiles
def test_no_document_affects_anothers_vectors(toy_model):
    nlp = spacy.load(toy_model, disable=["doc_cleaner"])
    for doc in nlp.pipe(toy.TEXTS * 9):
        assert numpy.array_equal(doc._.trf_data.rows, nlp(doc.text)._.trf_data.rows)

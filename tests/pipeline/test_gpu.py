from contextlib import nullcontext

import numpy
import pytest
import spacy
import torch
import toy
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

import spacy_rst
from spacy_rst import RstError
from spacy_rst.doc.words import Words
from spacy_rst.ml import devices
from spacy_rst.ml.encoder import network
from spacy_rst.pipeline.loading import use_gpu
from spacy_rst.training.runs import train_from_scratch


@pytest.fixture
def gpu(toy_model):
    if not (has_cupy_gpu and has_torch_cuda_gpu):
        pytest.skip("needs a GPU, cupy and a CUDA build of torch")
    use_gpu(0)
    yield
    spacy.require_cpu()


def test_a_missing_gpu_is_a_clear_error():
    with pytest.raises(RstError, match="GPU 99 cannot be used"):
        use_gpu(99)


def test_vectors_stay_on_the_gpu_and_give_the_same_trees(gpu, toy_model):
    docs = list(spacy.load(toy_model).pipe(toy.TEXTS, disable=["doc_cleaner"]))
    assert all(hasattr(doc._.trf_data.rows, "__cuda_array_interface__") for doc in docs)
    assert [toy.outline(doc) for doc in docs] == [toy.outline(doc) for doc in toy.gold_docs()]


def test_it_trains_on_the_gpu(gpu, toy_encoder, toy_gold, tmp_path):
    nlp = spacy.load(train_from_scratch(toy.config(toy_encoder, toy_gold), tmp_path))
    assert nlp.evaluate(toy.examples(nlp))["parseval_full"] == 1.0


def test_short_texts_share_one_padded_call(toy_model, monkeypatch):
    nlp = spacy.load(toy_model, config={"components.transformer.model.int8": False})
    texts = [" ".join(toy.TEXTS[0].split()[:length]) for length in range(2, 12)]
    monkeypatch.setattr(network, "fast_precision", lambda *_, **__: nullcontext())
    alone = [nlp(text, disable=["doc_cleaner"])._.trf_data.rows for text in texts]
    calls = []
    encoder = nlp.get_pipe("transformer").model.shims[0].network.transformer
    encoder.register_forward_hook(lambda *_: calls.append(None))
    monkeypatch.setattr(network, "PADDED_ON", {"cpu"})
    for doc, rows in zip(nlp.pipe(texts, disable=["doc_cleaner"]), alone, strict=True):
        numpy.testing.assert_allclose(doc._.trf_data.rows, rows, atol=1e-4)
    assert len(calls) == 1


def test_every_tensor_follows_the_networks_device(toy_model, monkeypatch):
    """torch's "meta" device holds no data, and refuses to mix with the CPU as a GPU does."""
    nlp, words = spacy.load(toy_model), Words.of(toy.ENGLISH(toy.TEXTS[0]))
    encoder, tagger = (
        nlp.get_pipe(name).model.shims[0].network.eval().to("meta")
        for name in ("transformer", "edu_segmenter")
    )
    monkeypatch.setitem(network.BATCH_PIECES, "meta", 1024)
    [logits] = tagger([words], encoder([words]))
    assert (logits.device.type, len(logits)) == ("meta", len(words))


def test_cupy_beside_a_torch_without_cuda_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(devices, "get_torch_default_device", lambda: torch.device("cuda:0"))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(RstError, match="Install a CUDA build of torch"):
        spacy_rst.load()

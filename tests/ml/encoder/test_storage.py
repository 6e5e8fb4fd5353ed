import shutil

import numpy
import pytest
import spacy
import torch
import toy

import spacy_rst
from spacy_rst import RstError
from spacy_rst.batch.models import Model, load_pipeline
from spacy_rst.cli.steps.bundle import bundle
from spacy_rst.ml.weights import pack, unpack
from spacy_rst.training.runs import fine_tune

INT8 = "components.transformer.model.int8"
REVISION = "components.transformer.model.revision"
NAME = "components.transformer.model.name"


def vectors(nlp):
    return nlp(" ".join(toy.TEXTS * 6), disable=["doc_cleaner"])._.trf_data.rows


def least_cosine(a, b):
    used = a.any(axis=1)
    return torch.cosine_similarity(torch.tensor(a[used]), torch.tensor(b[used])).min()


def test_compact_weights_are_close_small_and_stable():
    weights = {"matrix": torch.randn(300, 200), "bias": torch.randn(300)}
    once = pack(weights, compact=True)
    restored = unpack(once)
    assert len(once) < 0.28 * len(pack(weights))
    assert torch.cosine_similarity(weights["matrix"], restored["matrix"]).min() > 0.9999
    assert restored["bias"].equal(weights["bias"])
    assert pack(restored, compact=True) == once


def test_int8_gives_nearly_the_vectors_of_torch(toy_model):
    fast, exact = (vectors(spacy.load(toy_model, config={INT8: on})) for on in (True, False))
    assert 0.99 < least_cosine(fast, exact) < 1


def test_a_bundle_of_updates_is_merged_into_the_fetched_encoder(low_rank):
    whole, bundled = low_rank
    sizes = [(folder / "transformer" / "model").stat().st_size for folder in low_rank]
    assert sizes[1] < sizes[0] / 3
    merged = spacy.load(bundled, config={INT8: False})
    assert least_cosine(vectors(merged), vectors(spacy.load(whole, config={INT8: False}))) > 0.999


def test_once_saved_it_needs_no_encoder(low_rank, toy_encoder, tmp_path):
    shutil.copytree(toy_encoder, tmp_path / "encoder")
    nlp = spacy.load(low_rank[1], config={NAME: str(tmp_path / "encoder")})
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "encoder")
    assert numpy.array_equal(vectors(spacy.load(tmp_path / "saved")), vectors(nlp))


def test_updates_to_another_encoder_are_refused(low_rank, tmp_path):
    with pytest.raises(RstError, match="not the encoder"):
        spacy_rst.load(low_rank[1], encoder=toy.write_encoder(tmp_path, seed=1))


def test_a_missing_encoder_names_the_folder_setting(low_rank, tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_RST_ENCODER", str(tmp_path))
    with pytest.raises(RstError, match=r"`encoder` setting.*SPACY_RST_ENCODER"):
        spacy_rst.load(low_rank[1])


def test_an_encoder_that_is_cut_short_is_named(low_rank, toy_encoder, tmp_path):
    weights = shutil.copytree(toy_encoder, tmp_path / "cut") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:500])
    with pytest.raises(RstError, match=r"Cannot load the encoder .*cut"):
        spacy_rst.load(low_rank[1], encoder=weights.parent)


def test_loading_never_unpickles(toy_model, monkeypatch):
    for name in ("pickle.loads", "pickle.load", "torch.load", "srsly.pickle_loads"):
        monkeypatch.setattr(name, lambda *_, **__: pytest.fail("unpickled"))
    assert spacy.load(toy_model)(toy.TEXTS[0])._.rst_tree is not None


def test_parsing_changes_no_weight(toy_model, low_rank):
    for folder in (toy_model, low_rank[0]):
        nlp = spacy.load(folder)
        before = nlp.get_pipe("transformer").model.shims[0].to_bytes()
        nlp(toy.TEXTS[0])
        assert nlp.get_pipe("transformer").model.shims[0].to_bytes() == before


@pytest.mark.parametrize("revision", ["pinned", None])
def test_a_fine_tuned_bundle_can_be_bundled_again(
    revision, low_rank, toy_encoder, toy_gold, tmp_path
):
    config = toy.config(toy_encoder, toy_gold, training__max_steps=2)
    tuned = fine_tune(
        spacy.load(low_rank[1], config={REVISION: revision}), config, tmp_path / "run"
    )
    bundle(tuned, tmp_path / "bundle")
    both = (vectors(spacy.load(f, config={INT8: False})) for f in (tuned, tmp_path / "bundle"))
    assert least_cosine(*both) > 0.999
    bundles = low_rank[1], tmp_path / "bundle"
    old, new = ((folder / "transformer" / "model").stat().st_size for folder in bundles)
    assert new == old if revision else new > 3 * old


@pytest.mark.parametrize("rank", [4, 2, None])
def test_training_starts_from_what_a_bundle_predicts(low_rank, rank):
    nlp = spacy.load(
        low_rank[1],
        config={INT8: False, REVISION: "pinned", "components.transformer.model.rank": rank},
    )
    before = vectors(nlp)
    nlp.update(toy.examples(nlp), sgd=False)
    assert least_cosine(before, vectors(nlp)) > 0.999


def test_bundling_spares_a_folder_that_is_no_pipeline(toy_model, tmp_path):
    (tmp_path / "config.cfg").write_text("mine")
    with pytest.raises(RstError, match="not a pipeline"):
        bundle(toy_model, tmp_path)
    assert (tmp_path / "config.cfg").read_text() == "mine"


def test_a_corpus_run_builds_the_int8_encoder_before_any_document(toy_model, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("spacy_rst.ml.encoder.int8.Int8Backend", full_disk)
    load_pipeline.cache_clear()
    with pytest.raises(OSError, match="No space"):
        load_pipeline(Model.named(str(toy_model)))

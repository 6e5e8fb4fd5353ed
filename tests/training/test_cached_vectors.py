"""Training the heads on a frozen encoder, which reads each document once."""

from collections import Counter

import pytest
import spacy
import toy

import spacy_rst
from spacy_rst import RstError
from spacy_rst.cli.train import train
from spacy_rst.doc.annotations import INVENTORY_ALIAS
from spacy_rst.ml.encoder.shim import EncoderShim
from spacy_rst.training.runs import train_from_scratch, train_new_heads
from spacy_rst.training.vector_cache import cached_vectors
from spacy_rst_plugin.training import create_corpus

pytestmark = pytest.mark.filterwarnings("ignore:Dropped")


@pytest.fixture
def encoded(monkeypatch):
    """How often the encoder has read each toy text."""
    counts, encode = Counter(), EncoderShim.encode

    def counting(self, documents, is_train):
        counts.update(words.doc.text for words in documents if words.doc.text in toy.TEXTS)
        return encode(self, documents, is_train)

    monkeypatch.setattr(EncoderShim, "encode", counting)
    return counts


def vectors(nlp):
    return nlp.get_pipe("transformer")(nlp.make_doc(toy.TEXTS[0]))._.trf_data.rows


def test_new_heads_learn_from_one_reading(toy_model, toy_encoder, tmp_path, encoded):
    docs = toy.gold_docs()
    INVENTORY_ALIAS.set(docs[0], "alike")
    config = toy.config(toy_encoder, toy.write_gold(tmp_path / "gold", docs))
    best = train_new_heads(config, toy_model, tmp_path / "run", None)
    assert encoded == dict.fromkeys(toy.TEXTS, 1)
    assert not list((tmp_path / "run").rglob("*.npy"))
    for inventory in (None, "gum", "alike"):
        nlp = spacy_rst.load(best, inventory=inventory)
        assert toy.outline(nlp(toy.TEXTS[0])) == toy.outline(docs[0])
    assert (vectors(nlp) == vectors(spacy.load(toy_model))).all()


def test_the_command_adapts_the_heads_alone(toy_model, tmp_path, encoded):
    spacy_rst.write(toy.gold_docs(), tmp_path / "treebank" / "all.jsonl")
    train(tmp_path / "treebank", tmp_path / "model", model=str(toy_model), steps=6, frozen=True)
    assert set(encoded.values()) == {1}
    before, after = spacy.load(toy_model), spacy.load(tmp_path / "model")
    assert (vectors(before) == vectors(after)).all()
    assert before.get_pipe("rst_parser").to_bytes() != after.get_pipe("rst_parser").to_bytes()
    assert after.pipe_names == before.pipe_names
    with pytest.raises(RstError, match="other files or options"):
        train(tmp_path / "treebank", tmp_path / "model", model=str(toy_model), steps=6)


def test_a_shared_folder_never_gives_another_encoders_vectors(
    toy_model, toy_gold, toy_encoder, tmp_path
):
    config = toy.config(toy_encoder, toy_gold, training__max_steps=1)
    for folder in (toy_model, train_from_scratch(config, tmp_path / "other")):
        nlp = spacy.load(folder)
        with cached_vectors(nlp, ["transformer"], tmp_path / "vectors"):
            cached = vectors(nlp)
        assert cached == pytest.approx(vectors(nlp), abs=0.005)
    assert len(list((tmp_path / "vectors").iterdir())) == 2


def test_a_share_of_the_examples_is_seen_in_lower_case(toy_gold):
    def texts(**settings):
        examples = create_corpus(toy_gold / "train.spacy", **settings)(toy.ENGLISH)
        return tuple(example.predicted.text for example in examples)

    assert texts(lower_case=1.0) == tuple(text.lower() for text in toy.TEXTS)
    assert len({texts(lower_case=0.5, vary=False) for _ in range(20)}) == 1
    assert len({texts(lower_case=0.5) for _ in range(20)}) > 1


def test_a_foreign_treebank_needs_its_language(tmp_path):
    for number in range(3):
        (tmp_path / "korpus").mkdir(exist_ok=True)
        (tmp_path / "korpus" / f"{number}.dis").write_text(
            "( Root (span 1 2) ( Nucleus (leaf 1) (rel2par span) "
            "(text _!Wir bleiben heute alle zu Hause,_!) ) ( Satellite (leaf 2) (rel2par grund) "
            "(text _!weil es seit dem Morgen regnet und der Bus nicht fährt._!) ) )",
            "utf-8",
        )
    with pytest.raises(RstError, match=r"korpus, \d: the text is not English.*--lang"):
        train(tmp_path / "korpus", tmp_path / "model")
    assert not (tmp_path / "model").exists()

import pickle
import shutil
from pathlib import Path

import numpy
import pytest
import spacy
import srsly
from spacy.cli.package import package
from spacy.cli.train import train
from spacy.tokens import DocBin

import spacy_rst
from spacy_rst import RstError
from spacy_rst.cli.steps.gumdrop import gumdrop
from spacy_rst.doc.annotations import get_meta
from spacy_rst.doc.words import Words
from spacy_rst.ml.gumdrop.stack import Stack
from spacy_rst.training.gumdrop import stacks

NAME = "eng.rst.toy"
TEXT = "Cats sleep even though dogs run. Owls sing."
EDUS = ["Cats sleep", "even though dogs run.", "Owls sing."]


@pytest.fixture(scope="module")
def configs(tmp_path_factory):
    """The project's own, with less training."""
    folder = tmp_path_factory.mktemp("configs")
    for path in (Path(__file__).parents[3] / "configs").glob("gumdrop*.cfg"):
        text = path.read_text().replace("folds = 5", "folds = 2").replace("[5,7,9]", "[3,5]")
        text = text.replace("rounds = 150", "rounds = 20").replace("= 82000", "= 22000")
        (folder / path.name).write_text(text.replace("learn_rate = 0.001", "learn_rate = 0.01"))
    return folder


@pytest.fixture(scope="module")
def output(release, udpipe_path, configs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("output")
    gumdrop(release, NAME, folder, udpipe=udpipe_path, configs=configs)
    return folder


@pytest.fixture
def encoder(toy, tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted({token.text.lower() for doc in toy("train") for token in doc})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
    folder = tmp_path / "encoder"
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    return str(folder)


def write_vectors(folder):
    nlp = spacy.blank("de")  # not the corpus's language code
    nlp.vocab.set_vector("cats", numpy.ones(4, "f"))
    nlp.to_disk(folder)
    return str(folder)


def test_both_scenarios_are_labelled_and_every_member_scored(release, output):
    for written, gold in (("test.conll", "conllu"), ("test.tok", "tok")):
        expected = release / "data" / NAME / f"{NAME}_test.{gold}"
        for ours, theirs in zip(*map(spacy_rst.read, (output / written, expected)), strict=True):
            assert list(map(str, ours._.edus)) == list(map(str, theirs._.edus))
            assert list(map(str, ours._.connectives)) == list(map(str, theirs._.connectives))
    scores = srsly.read_json(output / "scores.json")["test"]
    assert list(scores["edu_segmenter .tok"]) == ["subtree", "counter", "bilstm", "stack"]
    assert len(scores) == 5
    assert all(members["stack"] == 1 for members in scores.values())


def test_the_pipeline_loads_without_pickle_and_packages(output, tmp_path, monkeypatch):
    for name in ("load", "loads", "Unpickler"):
        monkeypatch.delattr(pickle, name)
    assert [edu.text for edu in spacy.load(output / "model")(TEXT)._.edus] == EDUS
    monkeypatch.undo()
    package(output / "model", tmp_path, create_sdist=False)
    assert list(tmp_path.glob("en_gumdrop-*/en_gumdrop/*/udpipe_parser/model.udpipe"))


@pytest.mark.parametrize("reuse", [False, True])
def test_a_transformer_joins_new_stacks_or_saved_ones(
    release, udpipe_path, configs, output, encoder, tmp_path, capsys, reuse
):
    folder = shutil.copytree(output, tmp_path / "output")
    vectors = "" if reuse else write_vectors(tmp_path / "vectors")
    gumdrop(release, NAME, folder, encoder, udpipe_path, "", vectors, configs, reuse)
    assert spacy.load(folder / "model").vocab.has_vector("cats") != reuse
    assert "transformer" in capsys.readouterr().out
    for members in srsly.read_json(folder / "scores.json")["test"].values():
        assert members["stack"] >= members["transformer"] > 0.9
    shutil.rmtree(encoder)
    assert [edu.text for edu in spacy.load(folder / "model")(TEXT)._.edus] == EDUS


def test_spacy_train_fits_the_same_config(toy, udpipe_path, configs, tmp_path):
    overrides = {"paths.udpipe": udpipe_path, "nlp.lang": "en"}
    for split in ("train", "dev"):
        DocBin(docs=toy(split)).to_disk(tmp_path / f"{split}.spacy")
        overrides[f"paths.{split}"] = str(tmp_path / f"{split}.spacy")
    train(configs / "gumdrop.cfg", tmp_path, overrides=overrides)
    assert [edu.text for edu in spacy.load(tmp_path / "model-last")(TEXT)._.edus] == EDUS


def test_udpipe_never_saw_the_training_documents_that_it_parses(toy, tmp_path, monkeypatch):
    def names(docs):
        return " ".join(get_meta(doc)["id"] for doc in docs).encode()

    monkeypatch.setattr(stacks, "train_udpipe", names)
    docs = toy("train")
    final, *unseen_by = stacks.udpipe_models(docs, tmp_path, reuse=False)
    assert final.read_bytes() == names(docs)
    for index, doc in enumerate(docs):
        assert names([doc]) not in unseen_by[index % 2].read_bytes().split()


def masked(line):
    columns = line.split("\t")
    return "\t".join([columns[0], "___", *columns[2:]]) if columns[1:] else line


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: "\n".join(map(masked, text.split("\n"))), r"train\.conllu is masked"),
        (lambda text: text.replace("B-seg", "O").replace("B-conn", "O"), "no positive label"),
        (lambda text: text.partition("# newdoc id = train1")[0], "at least 2 different"),
    ],
)
def test_a_bad_corpus_is_refused_before_any_training(release, configs, tmp_path, change, message):
    path = shutil.copytree(release, tmp_path / "copy") / "data" / NAME / f"{NAME}_train.conllu"
    path.write_text(change(path.read_text()))
    with pytest.raises(RstError, match=message):
        gumdrop(tmp_path / "copy", NAME, tmp_path / "out", configs=configs)
    assert not (tmp_path / "out").exists()


def test_a_tok_file_with_another_text_is_refused_before_any_training(release, configs, tmp_path):
    path = shutil.copytree(release, tmp_path / "copy") / "data" / NAME / f"{NAME}_dev.tok"
    path.write_text(path.read_text().replace("\t.\t", "\t...\t", 1))
    with pytest.raises(RstError, match=r"dev\.conllu: dev0 has another text"):
        gumdrop(tmp_path / "copy", NAME, tmp_path / "out", configs=configs)


def test_reuse_refuses_stacks_that_were_made_otherwise(release, udpipe_path, configs, output):
    with pytest.raises(RstError, match=r"trained with --udpipe = '.*toy\.udpipe', not ''"):
        gumdrop(release, NAME, output, configs=configs, reuse=True)
    with pytest.raises(RstError, match=f"trained with corpus = '{NAME}'"):
        gumdrop(release, "eng.rst.other", output, udpipe=udpipe_path, configs=configs, reuse=True)


def test_plain_training_copies_have_no_more_layout_than_the_tok_files(
    release, udpipe_path, configs, tmp_path, monkeypatch
):
    path = shutil.copytree(release, tmp_path / "copy") / "data" / NAME / f"{NAME}_train.conllu"
    path.write_text(path.read_text().replace("\n\n1\t", "\n\n# newpar\n1\t"))
    assert Words.of(spacy_rst.read(path)[0]).paragraph_starts.sum() == 12

    def fit(stack, docs, *_):
        raise LookupError(max(doc.words.paragraph_starts.sum() for doc in docs))

    monkeypatch.setattr(Stack, "fit", fit)
    with pytest.raises(LookupError, match=r"^1$"):
        gumdrop(tmp_path / "copy", NAME, tmp_path / "out", udpipe=udpipe_path, configs=configs)


def test_wrong_paths_are_named(release, configs, tmp_path):
    with pytest.raises(RstError, match="Cannot load the encoder"):
        gumdrop(release, NAME, tmp_path / "out", str(tmp_path), configs=configs)
    assert not (tmp_path / "out").exists()
    with pytest.raises(RstError, match=f"no corpus at .*Those beside it: {NAME}"):
        gumdrop(release, "eng.rst.other", tmp_path, configs=configs)
    with pytest.raises(RstError, match=r"no UDPipe model at no\.udpipe"):
        gumdrop(release, NAME, tmp_path, udpipe="no.udpipe", configs=configs)

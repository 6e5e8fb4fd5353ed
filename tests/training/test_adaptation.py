"""`spacy-rst train`."""

import pytest
import toy
from spacy.language import Language

import spacy_rst
from spacy_rst import RstError
from spacy_rst.cli.train import train
from spacy_rst.doc.annotations import TREE

pytestmark = pytest.mark.filterwarnings("ignore:Dropped")


@pytest.fixture
def folder(tmp_path):
    for number, doc in enumerate(toy.gold_docs() * 2):
        spacy_rst.write(doc, tmp_path / "treebank" / f"{number}.rs3")
    return tmp_path / "treebank"


def test_it_resumes_and_leaves_only_a_model(folder, toy_model, tmp_path, monkeypatch, capsys):
    output, update, calls = tmp_path / "model", Language.update, []

    def stopped_once(*arguments, **settings):
        calls.append(None)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return update(*arguments, **settings)

    monkeypatch.setattr(Language, "update", stopped_once)
    with pytest.raises(KeyboardInterrupt):
        train(folder, output, model=str(toy_model), steps=5)
    with pytest.raises(RstError, match="other files or options"):
        train(folder, output, model=str(toy_model), steps=6)
    train(folder, output, model=str(toy_model), steps=5)
    assert len(calls) == 5 + 1
    assert "before   after" in capsys.readouterr().out
    assert not list(output.glob(".*"))
    doc = spacy_rst.load(output)(toy.TEXTS[0])
    assert [span.text for span in doc._.connectives] == ["because", "and"]
    train(folder, output, model=str(toy_model), steps=5)
    assert "already trained" in capsys.readouterr().out


def test_a_folder_that_holds_something_else_is_refused(folder):
    with pytest.raises(RstError, match="holds something else"):
        train(folder, folder)
    with pytest.raises(RstError, match="lies in the treebank"):
        train(folder, folder / "model")


def test_a_second_run_is_refused_and_force_spares_other_files(
    folder, toy_model, tmp_path, monkeypatch
):
    output, update, refusals = tmp_path / "model", Language.update, []
    output.mkdir()
    (output / "notes.txt").write_text("Mine.")

    def with_a_second_run(*arguments, **settings):
        with pytest.raises(RstError, match="Another run is writing") as refusal:
            train(folder, output, model=str(toy_model), steps=1, force=True)
        refusals.append(refusal)
        return update(*arguments, **settings)

    monkeypatch.setattr(Language, "update", with_a_second_run)
    train(folder, output, model=str(toy_model), steps=1, force=True)
    assert (len(refusals), (output / "notes.txt").read_text()) == (1, "Mine.")
    for inputs in ({"output": folder, "model": toy_model}, {"output": output, "model": output}):
        with pytest.raises(RstError, match="holds an input"):
            train(folder, inputs["output"], model=str(inputs["model"]), force=True)


def test_too_few_documents_are_refused_and_nothing_is_written(folder, toy_model, tmp_path):
    for path in sorted(folder.iterdir())[2:]:
        path.unlink()
    with pytest.raises(RstError, match="too few annotated documents"):
        train(folder, tmp_path / "model", model=str(toy_model))
    assert not (tmp_path / "model").exists()


def test_one_file_may_hold_them_all_and_no_root_is_learnt_as_unattached(toy_model, tmp_path):
    docs = toy.gold_docs()
    tree = TREE.get(docs[1])
    relations = [name and name.replace("joint-list", "unattached") for name in tree["relations"]]
    TREE.set(docs[1], {**tree, "relations": relations})
    spacy_rst.write(docs, tmp_path / "treebank" / "all.jsonl")
    train(tmp_path / "treebank", tmp_path / "model", model=str(toy_model), steps=1)
    assert "NN:unattached" not in spacy_rst.load(tmp_path / "model").pipe_labels["rst_parser"]

"""`spacy_rst.evaluate`."""

import json

import pytest
import spacy
import toy
from spacy.language import Language
from strategies import doc_from

from spacy_rst import RstError, evaluate, write
from spacy_rst.cli.evaluate import evaluate as command
from spacy_rst.doc.annotations import update_meta

GOLD = ["[N:span we left] [S:causal-cause it rained]", "[S:causal-cause it blew] [N:span we ran]"]
PREDICTED = ["[N:span we left] [S:causal-result it rained]", GOLD[1]]


def docs(trees, ids=""):
    made = list(map(doc_from, trees))
    for doc, name in zip(made, ids, strict=False):
        update_meta(doc, id=name)
    return made


@Language.component("one_edu_segmenter")
def one_edu_segmenter(doc):
    assert not doc._.edus
    doc._.edus = [doc[:]]
    return doc


@pytest.mark.parametrize("classes", ["auto", "table.csv"])
def test_it_gives_what_the_command_prints(tmp_path, monkeypatch, capsys, classes):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text("causal-cause,a\ncausal-result,b")
    gold, predicted = docs(GOLD, "ab"), docs(PREDICTED, "ab")
    write(gold, "gold.jsonl")
    write(predicted, "predicted.jsonl")
    command(tmp_path / "gold.jsonl", "predicted.jsonl", classes=classes, as_json=True)
    printed = json.loads(capsys.readouterr().out)
    assert printed["parseval"]["full_class"]["f1"] == (1 if classes == "auto" else 0.5)
    assert evaluate(iter(gold), reversed(predicted), classes=classes) == printed
    assert evaluate(tmp_path / "gold.jsonl", "predicted.jsonl", classes=classes) == printed
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("ids", [("", ""), ("ab", ""), ("ab", "bc"), ("aa", "aa"), ("a", "a")])
def test_without_the_same_distinct_ids_position_counts(ids):
    scores = evaluate(docs(GOLD, ids[0]), docs(PREDICTED, ids[1]))
    assert (scores["documents"], scores["parseval"]["full"]["f1"]) == (2, 0.5)


def test_one_doc_and_a_prediction_without_a_tree():
    gold = doc_from(GOLD[0])
    assert evaluate(gold, [gold])["parseval"]["full"]["f1"] == 1
    with pytest.warns(UserWarning, match="has no tree"):
        assert evaluate(gold, toy.ENGLISH(gold.text))["parseval"]["span"]["recall"] == 0


def test_a_pipeline_or_its_folder_sees_only_the_text(tmp_path):
    nlp, gold = spacy.blank("en"), docs(GOLD)
    nlp.add_pipe("one_edu_segmenter")
    nlp.to_disk(tmp_path)
    for model in (nlp, tmp_path):
        with pytest.warns(UserWarning, match="builds no tree"):
            scores = evaluate(gold, model)["edus"]
        assert (scores["precision"], scores["recall"], len(gold[0]._.edus)) == (1, 0.5, 2)


def test_what_cannot_be_scored():
    gold = docs(GOLD, "ab")
    for sides, message in [
        ((gold, docs(GOLD[:1])), "2 gold documents and 1 predicted.*has document 2"),
        ((gold, gold[1:]), "only one side has the id a"),
        ((gold, docs([GOLD[0]] * 2)), r"Document 2 \(id b\): the texts differ"),
        ((toy.ENGLISH(gold[0].text), gold[0]), "Document 1: the gold document has no EDUs"),
        (([], []), "no gold document"),
        ((gold, ["a", "b"]), "not str"),
        ((gold[0], gold[0][:].as_doc()), "as_doc"),
    ]:
        with pytest.raises(RstError, match=message):
            evaluate(*sides)
    with pytest.raises(RstError, match="Choose auto"):
        evaluate(gold, gold, classes="coarse")

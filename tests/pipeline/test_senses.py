"""The senses of connectives: on the Doc, in files, and in training."""

import json
import shutil
import subprocess
import sys
import warnings

import pytest
import spacy
import toy
from spacy.tokens import DocBin, Span
from spacy.training import Example

import spacy_rst
from spacy_rst import RstError
from spacy_rst.cli.steps.fit_senses import fit_senses
from spacy_rst.evaluation.scorers import score_connectives
from spacy_rst.formats.treebanks.disrpt.pdtb import explicit_connectives
from spacy_rst.text.structure import Edit
from spacy_rst.training.adaptation import _label_connectives
from spacy_rst.training.corpora.detokenization import detokenized
from spacy_rst.training.corpora.rewriting import rewritten
from spacy_rst.training.runs import fine_tune, train_from_scratch

SENSES = {
    "because": "contingency.cause.reason",
    "so": "contingency.cause.result",
    "and": "expansion.conjunction",
    "If": "contingency.condition.arg2-as-cond",
    "Although": "comparison.concession.arg1-as-denier",
}


def sensed_docs(senses=SENSES):
    docs = toy.gold_docs()
    for doc in docs:
        spans = doc._.connectives
        doc._.connectives = [Span(doc, s.start, s.end, senses.get(s.text, "")) for s in spans]
    return docs


def senses_in(docs):
    return {span.text: span.label_ for doc in docs for span in doc._.connectives}


@pytest.fixture(scope="module")
def sensed_gold(tmp_path_factory):
    return toy.write_gold(tmp_path_factory.mktemp("sensed"), sensed_docs())


@pytest.fixture(scope="module")
def sensed_model(tmp_path_factory, toy_encoder, sensed_gold):
    return train_from_scratch(toy.config(toy_encoder, sensed_gold), tmp_path_factory.mktemp("run"))


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.spacy"])
def test_senses_survive_a_file(tmp_path, name):
    spacy_rst.write(sensed_docs(), tmp_path / name)
    assert senses_in(spacy_rst.read(tmp_path / name)) == SENSES


def test_json_has_the_sense_beside_the_text_and_says_that_it_is_newer(tmp_path):
    spacy_rst.write([sensed_docs()[0], toy.gold_docs()[0]], tmp_path / "a.json")
    sensed, plain = json.loads((tmp_path / "a.json").read_text())
    assert sensed["connectives"][0] == plain["connectives"][0] | {"sense": SENSES["because"]}
    assert (sensed["version"], plain["version"]) == (3, 1)
    sensed["connectives"][0]["sense"] = 7
    (tmp_path / "a.json").write_text(json.dumps(sensed))
    with pytest.raises(RstError, match="must be a string"):
        spacy_rst.read(tmp_path / "a.json")


def test_a_format_without_senses_says_that_it_drops_them(tmp_path):
    with pytest.warns(UserWarning, match="senses"):
        spacy_rst.write(sensed_docs(), tmp_path / "a.tok")


def test_senses_follow_their_connectives():
    doc = sensed_docs()[2]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    (copy,) = DocBin(docs=[doc]).get_docs(spacy.blank("en").vocab)
    assert [span.label_ for span in copy._.connectives] == [SENSES["so"], SENSES["Although"]]
    at = doc.text.index("so")
    edited = rewritten(doc, [Edit(at, at + 3)], toy.ENGLISH)
    assert senses_in([edited]) == {"Although": SENSES["Although"]}
    doc._.connectives = [doc[span.start : span.end] for span in doc._.connectives]
    assert senses_in([doc]) == {"so": "", "Although": ""}


def test_a_relations_row_has_the_sense_of_its_connective():
    rows = spacy_rst.relations(sensed_docs()[0])
    assert {row.connective: row.sense for row in rows} == {
        "because": SENSES["because"],
        "and": SENSES["and"],
        None: None,
    }


def test_gums_marks_give_each_part_of_a_connective_its_sense():
    cells = [
        "PDTB=Explicit:Contingency.Condition.Arg2-as-cond:if then:1,5:6-8:2-4|SpaceAfter=No",
        "PDTB=Implicit:Expansion.Conjunction:and:_:1-8:9-12;"
        "Explicit:Temporal.Synchronous:as soon as:9-11:1-8:12;"
        "Explicit:Contingency.Cause.Reason:as:11:1-8:12",
    ]
    condition = "contingency.condition.arg2-as-cond"
    expected = {(0, 1): condition, (4, 5): condition, (8, 11): "temporal.synchronous"}
    assert explicit_connectives(cells) == expected


def test_accuracy_counts_the_second_level_of_rightly_found_connectives():
    predicted = sensed_docs(SENSES | {"because": SENSES["so"], "and": SENSES["If"]})
    predicted[1]._.connectives = []
    assert score_connectives(map(Example, predicted, sensed_docs()))["sense_accuracy"] == 3 / 4
    assert score_connectives(map(Example, predicted, toy.gold_docs()))["sense_accuracy"] is None


def test_a_model_learns_senses_and_reads_them_through_markup(sensed_model):
    nlp = spacy.load(sensed_model)
    assert senses_in(nlp.pipe(toy.TEXTS)) == SENSES
    marked = spacy_rst.load(sensed_model, paragraphs="markdown")
    assert senses_in([marked(toy.TEXTS[0].replace("early", "**early**"))]).items() < SENSES.items()


def test_connectives_that_a_doc_has_are_left_as_they_are(sensed_model):
    assert set(senses_in(spacy.load(sensed_model).pipe(toy.gold_docs())).values()) == {""}


def test_fine_tuning_teaches_senses_to_a_model_without(
    toy_model, toy_encoder, sensed_gold, tmp_path
):
    nlp = spacy.load(toy_model)
    assert set(senses_in(nlp.pipe(toy.TEXTS)).values()) == {""}
    best = fine_tune(nlp, toy.config(toy_encoder, sensed_gold), tmp_path)
    assert senses_in(spacy.load(best).pipe(toy.TEXTS)) == SENSES


def test_a_corpus_without_senses_leaves_a_model_its_own(
    sensed_model, toy_encoder, toy_gold, tmp_path
):
    config = toy.config(toy_encoder, toy_gold, training__max_steps=10)
    best = fine_tune(spacy.load(sensed_model), config, tmp_path)
    assert senses_in(spacy.load(best).pipe(toy.TEXTS)) == SENSES


def test_new_senses_join_a_models_own_and_another_scheme_replaces_them(sensed_model):
    nlp = spacy.load(sensed_model)
    tagger = nlp.get_pipe("connective_tagger")
    tagger.adopt_senses(Example(d, d) for d in sensed_docs({"so": SENSES["so"], "If": "new"}))
    assert tagger.senses == [*sorted(SENSES.values()), "new"]
    assert senses_in(nlp.pipe(toy.TEXTS)) == SENSES
    tagger.adopt_senses(Example(d, d) for d in sensed_docs({"so": "Folge", "If": "Bedingung"}))
    assert tagger.senses == ["Bedingung", "Folge"]


def test_fitting_on_frozen_vectors_adds_senses_and_changes_nothing_else(toy_model, tmp_path):
    model = shutil.copytree(toy_model, tmp_path / "model")
    with pytest.raises(RstError, match="three senses"):
        fit_senses(model, toy.write_gold(tmp_path / "plain") / "train.spacy")
    fit_senses(model, toy.write_gold(tmp_path / "gold", sensed_docs()) / "train.spacy")
    before, after = (list(spacy.load(m).pipe(toy.TEXTS)) for m in (toy_model, model))
    assert senses_in(after) == SENSES
    assert list(map(toy.outline, after)) == list(map(toy.outline, before))


def test_a_conllu_file_with_pdtb_marks_has_senses_and_is_copied_as_it_is(tmp_path):
    words = ["We", "left", "since", "it", "rained"]
    marks = ["_", "_", "PDTB=Explicit:Contingency.Cause.Reason:since:3:1-2:4-5", "_", "_"]
    rows = (
        f"{n}\t{w}" + "\t_" * 7 + f"\t{m}\n" for n, w, m in zip("12345", words, marks, strict=True)
    )
    (tmp_path / "a.conllu").write_text(text := f"# newdoc id = a\n{''.join(rows)}\n")
    docs = spacy_rst.read(tmp_path / "a.conllu")
    assert senses_in(docs) == {"since": SENSES["because"]}
    with warnings.catch_warnings(action="error"):
        assert spacy_rst.dumps(docs, "conllu") == text


@pytest.mark.parametrize("has_connectives", [True, False])
def test_the_train_command_keeps_teaching_a_models_own_senses(sensed_model, has_connectives):
    docs = toy.gold_docs()
    for doc in docs * (not has_connectives):
        doc._.connectives = None
    _label_connectives(spacy.load(sensed_model), docs)
    assert senses_in(detokenized(doc, toy.ENGLISH) for doc in docs) == SENSES


def test_overwriting_predicts_senses_afresh_and_reports_no_loss(sensed_model, tmp_path):
    spacy_rst.write(sensed_docs({"so": "mine"}), tmp_path / "a.jsonl")
    command = ["parse", "a.jsonl", "-o", "b.jsonl", "--overwrite", "--model", str(sensed_model)]
    run = subprocess.run(
        [sys.executable, "-m", "spacy_rst", *command], cwd=tmp_path, capture_output=True, text=True
    )
    assert "senses" not in run.stderr
    assert senses_in(spacy_rst.read(tmp_path / "b.jsonl")) == SENSES

"""XGBoost is an extra, so only what uses it may need it."""

import re
import runpy
import sys

import pytest
import spacy
from spacy.training import Example
from toy import ROOT

import spacy_rst
from spacy_rst import RstError
from spacy_rst.cli.steps.gumdrop import gumdrop
from spacy_rst.ml.gumdrop import boosting
from spacy_rst.ml.gumdrop.members.frequency import FrequencyMember
from spacy_rst.pipeline.stacking import with_syntax

REMEDY = re.escape('pip install "spacy-rst[ensembles]"')
FREQUENCY = {"@misc": "spacy_rst.FrequencyMember.v1"}
TWO = {"a": FREQUENCY, "b": FREQUENCY}


@pytest.fixture
def uninstall(monkeypatch):
    return lambda: monkeypatch.setitem(sys.modules, "xgboost", None)


def pipeline(members, metalearners):
    nlp = spacy.blank("en")
    config = {"pretrained": None, "model": None, "members": members, "metalearners": metalearners}
    nlp.add_pipe("connective_tagger", config=config | {"folds": 2})
    return nlp


def trained(nlp, toy):
    nlp.initialize(lambda: [Example(nlp.make_doc(d.text), d) for d in toy("train", nlp)])
    return nlp


def finds_the_connectives(nlp, toy):
    gold = toy("dev", nlp)[0]
    return list(map(str, nlp(with_syntax(gold))._.connectives)) == list(
        map(str, gold._.connectives)
    )


def test_no_module_needs_it_to_be_imported(uninstall):
    files = [*ROOT.glob("spacy_rst/**/*.py"), *ROOT.glob("spacy_rst_plugin/*.py")]
    users = [f for f in files if re.search(r"(import|from) xgboost", f.read_text("utf-8"))]
    assert [file.name for file in users] == ["boosting.py"]
    uninstall()
    assert "Booster" in runpy.run_path(users[0], run_name=boosting.__name__)


@pytest.mark.parametrize(
    ("members", "metalearners"), [(TWO, ["random_forest"]), ({"lone": FREQUENCY}, ["xgboost"])]
)
def test_a_stack_that_does_not_use_it_trains(toy, uninstall, members, metalearners):
    uninstall()
    assert finds_the_connectives(trained(pipeline(members, metalearners), toy), toy)


@pytest.mark.parametrize("chosen", ["random_forest", "xgboost"])
def test_a_stored_stack_needs_only_the_metalearner_that_it_chose(
    toy, uninstall, tmp_path, monkeypatch, chosen
):
    names = ["xgboost", "random_forest"]
    dev_scores = (float(name == chosen) for name in names)
    monkeypatch.setattr("spacy_rst.ml.gumdrop.stack.f_score", lambda *_: next(dev_scores))
    trained(pipeline(TWO, names), toy).to_disk(tmp_path)
    uninstall()
    if chosen == "xgboost":
        with pytest.raises(RstError, match=REMEDY):
            spacy_rst.load(tmp_path)
    else:
        assert finds_the_connectives(spacy_rst.load(tmp_path), toy)


@pytest.mark.parametrize(
    ("members", "metalearners"),
    [(TWO, ["xgboost"]), ({"subtree": {"@misc": "spacy_rst.SubtreeMember.v1"}}, ["extra_trees"])],
)
def test_a_component_that_is_sure_to_use_it_is_refused(uninstall, members, metalearners):
    uninstall()
    with pytest.raises(RstError, match=REMEDY):
        pipeline(members, metalearners)


def test_a_candidate_is_missed_before_any_member_is_trained(toy, uninstall, monkeypatch):
    uninstall()
    monkeypatch.setattr(FrequencyMember, "fit", lambda *_: pytest.fail("a member was trained"))
    nlp = pipeline(TWO, ["random_forest", "xgboost"])
    with pytest.raises(RstError, match=REMEDY):
        trained(nlp, toy)


def test_the_workflow_misses_it_before_any_training(release, uninstall, tmp_path):
    uninstall()
    with pytest.raises(RstError, match=REMEDY):
        gumdrop(release, "eng.rst.toy", tmp_path / "out", configs=ROOT / "configs")
    assert not (tmp_path / "out").exists()

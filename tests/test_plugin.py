"""Being installed does nothing to a program that does not use spacy-rst."""

import subprocess
import sys

import pytest
import toy
from spacy.tokens import Doc, Token

import spacy_rst
from spacy_rst.doc.extensions import register_extensions
from spacy_rst.evaluation.parseval import MEASURES, VARIANTS
from spacy_rst_plugin.components import TREE_SCORE_WEIGHTS

BYSTANDER = """
import sys, warnings
from importlib.metadata import distribution
import spacy
from spacy.tokens import Doc, Span, Token

Doc.set_extension("edus", default="mine")
nlp = spacy.blank("en")
for entry_point in distribution("spacy-rst").entry_points:
    if entry_point.group != "console_scripts":
        entry_point.load()
assert "spacy_rst" not in sys.modules
assert not {"xgboost", "ctranslate2", "lxml", "nltk"} & set(sys.modules)
assert not (Doc.has_extension("rst_tree") or Span.has_extension("headings"))

with warnings.catch_warnings(record=True) as raised:
    nlp.add_pipe("rst_parser")
assert "Doc._.edus is already taken" in str(raised[0].message)
doc = nlp("We stayed in because it rained.")
assert doc._.edus == "mine"
assert doc[3]._.edu.text == "because it rained."
"""


def test_only_making_a_component_registers_extensions_and_replaces_none(monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # other tests put a plugin of their own there
    done = subprocess.run([sys.executable, "-c", BYSTANDER], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def taken():
    """A gold Doc, after the program has taken the names of the main extensions."""
    doc, names = toy.gold_docs()[0], ("edus", "rst_tree", "connectives", "blocks", "signals")
    for name in names:
        Doc.set_extension(name, default="mine", force=True)
    yield doc
    for name in names:
        Doc.remove_extension(name)
    register_extensions()


@pytest.mark.filterwarnings("ignore:Dropped")
def test_the_package_works_without_its_extensions(taken, tmp_path):
    with pytest.warns(UserWarning, match="already taken"):
        register_extensions()
    assert len(spacy_rst.relations(taken)) == 3
    assert spacy_rst.summarize(taken, 100) == list(taken.sents)
    assert "<svg" in spacy_rst.render(taken)
    for extension in ("json", "dis", "rs4", "rsd"):
        spacy_rst.write(taken, tmp_path / f"a.{extension}")
        [again] = spacy_rst.read(tmp_path / f"a.{extension}")
        assert spacy_rst.dependencies(again) == spacy_rst.dependencies(taken)


def test_registering_again_is_silent_and_restores_what_was_removed(recwarn):
    Token.remove_extension("edu")
    register_extensions()
    assert Token.has_extension("edu")
    assert not recwarn


def test_the_parsers_score_weights_name_every_score():
    assert set(TREE_SCORE_WEIGHTS) == {f"{v}_{m}" for v in VARIANTS for m in MEASURES}

import pytest
import spacy
import srsly
import toy
from spacy.glossary import GLOSSARY

from spacy_rst.tree.glosses import extend_spacy_glossary

ROLES = ("span", "nucleus", "satellite")
PACKAGE = toy.ROOT / "spacy_rst"


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.glob("models/*/rst_parser/cfg")), ids=lambda path: path.parts[-3]
)
def test_spacy_explains_every_label_of_a_bundled_model(path):
    cfg = srsly.read_json(path)
    labels = set(cfg["labels"]).union(*cfg.get("inventories", {}).values())
    names = {label.partition(":")[2] for label in labels}
    assert [term for term in sorted({*labels, *names, *ROLES}) if term not in GLOSSARY] == []


def test_a_label_also_explains_its_nuclearity():
    gloss = "What brings about the situation in the main part."
    assert spacy.explain("causal-cause") == gloss
    assert spacy.explain("SN:causal-cause").startswith(f"{gloss} The satellite comes before")


def test_other_entries_stay(monkeypatch):
    monkeypatch.setitem(GLOSSARY, "causal-cause", "mine")
    extend_spacy_glossary()
    assert (spacy.explain("causal-cause"), spacy.explain("list")) == ("mine", "list")


def test_no_relation_is_defined_twice():
    rows = srsly.read_json(PACKAGE / "tree" / "glosses.json")
    names = [name for row in rows for name in row["names"]]
    assert len(names) == len(set(names))

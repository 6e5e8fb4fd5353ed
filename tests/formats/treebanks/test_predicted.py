"""An .rs3 or .rs4 file holds no scores, and says in a comment that its tree is a prediction."""

from dataclasses import replace
from xml.dom import minidom

import pytest
from rstweb import Session
from strategies import doc_from

from spacy_rst import dumps, loads
from spacy_rst.doc.annotations import is_predicted

pytestmark = pytest.mark.filterwarnings("ignore:Dropped")
TREE = "[N:span We left] [S:cause because it rained .]"


@pytest.fixture
def prediction():
    doc = doc_from(TREE)
    doc._.rst_tree = replace(doc._.rst_tree, score=0.0)
    return doc


@pytest.mark.parametrize("format", ["rs3", "rs4"])
def test_only_one_comment_tells_a_prediction_from_a_gold_tree(prediction, format):
    gold = dumps(doc_from(TREE), format)
    declaration, comment, rest = dumps(prediction, format).split("\n", 2)
    assert gold == f"{declaration}\n{rest}"
    assert gold.startswith("<?xml version='1.0' encoding='UTF-8'?>\n<rst>\n")
    assert minidom.parseString(dumps(prediction, format)).firstChild.toxml() == comment
    assert not is_predicted(loads(gold, format)[0])


def test_a_prediction_stays_one_from_file_to_file(prediction):
    for format in ("rs3", "json", "rs4", "jsonl"):
        [prediction] = loads(dumps(prediction, format), format)
        assert is_predicted(prediction)


def test_a_corrected_tree_is_no_prediction(prediction):
    saved = dumps(prediction, "rs3")
    assert not is_predicted(loads(Session(saved).text(), "rs3")[0])
    [doc] = loads(saved, "rs3")
    nucleus, satellite = doc._.rst_tree.children
    doc._.rst_tree = replace(doc._.rst_tree, children=(nucleus, replace(satellite, relation="why")))
    assert not is_predicted(doc)


def test_other_comments_mean_nothing():
    xml = dumps(doc_from(TREE), "rs3").replace("We left", "We <!-- x -->left")
    [doc] = loads(
        xml.replace("<rst>", "<!-- y --><rst>").replace("<body>", "<body><!--z-->"), "rs3"
    )
    assert doc.text == "We left because it rained ."
    assert not is_predicted(doc)

"""The rows that `relations` returns."""

from dataclasses import replace

import pandas
import pytest
from hypothesis import given
from spacy.tokens import Doc
from strategies import VOCAB, deep_doc, doc_from, docs_with_trees

from spacy_rst import RstError, relations
from spacy_rst.doc.erst import Signal
from spacy_rst.extracts.relations import relation_rows

TREE = """[N:span [S:condition If it rains ,] [N:span we stay .]]
    [S:reason [N:list Roads flood] [N:list and paths slip] [N:list and trees fall .]]"""


def test_a_row_a_relation():
    rows = relations(doc_from(TREE))
    assert [(*row[:2], row.same_sentence, row.first_head, row.second_head) for row in rows] == [
        ("condition", "SN", True, "If it rains ,", "we stay ."),
        ("reason", "NS", False, "we stay .", "Roads flood"),
        ("list", "NN", True, "Roads flood", "and paths slip"),
        ("list", "NN", True, "and paths slip", "and trees fall ."),
    ]
    assert rows[1].first == "If it rains , we stay ."
    assert rows[1].second == "Roads flood and paths slip and trees fall ."


def test_each_of_several_satellites_goes_with_the_nucleus():
    rows = relations(doc_from("[S:cause a] [N:span b] [S:means c] [S:result d]"))
    assert [row.first + row.second for row in rows] == ["ab", "bc", "bd"]


def test_unattached_roots_have_no_relation():
    rows = relations(doc_from("[N:unattached a] [N:unattached [N:span b] [S:cause c]]"))
    assert [row.name for row in rows] == ["cause"]


def test_connectives_go_to_their_relations():
    doc = doc_from(TREE)
    doc._.connectives = [doc[0:1], doc[12:13]]
    assert [row.connective for row in relations(doc)] == ["If", None, None, "and"]


def test_a_treebanks_own_signals_are_used():
    doc = doc_from(TREE)
    reason = doc._.rst_tree.children[1]
    doc._.signals = [
        Signal("dm", "dm", [doc[9:10], doc[12:13]], reason),
        Signal("lexical", "indicative_word", [doc[8:9]], reason),
    ]
    assert [row.connective for row in relations(doc)] == [None, "and … and", None, None]


def test_rows_make_a_data_frame():
    doc = doc_from(TREE)
    doc._.rst_tree = replace(doc._.rst_tree, score=0.75)
    table = pandas.DataFrame(relations(doc))
    assert table[table.score > 0.5].second_head.str.upper().tolist() == ["ROADS FLOOD"]


@given(docs_with_trees(awkward=True))
def test_offsets_point_into_the_text(doc):
    rows = relations(doc)
    assert len(rows) == len(doc._.edus) - 1
    for row in (row._asdict() for row in rows):
        for side in ("first", "first_head", "second", "second_head"):
            assert doc.text[row[f"{side}_start"] : row[f"{side}_end"]] == row[side]


def test_sources():
    assert [row.name for row in relations(doc_from(TREE)._.rst_tree.children[0])] == ["condition"]
    assert relations(Doc(VOCAB)) == []
    with pytest.raises(RstError, match="no tree"):
        relations(Doc(VOCAB, ["unparsed"]))


def test_deep_tree():
    assert sum(row.name == "elaboration" for row in relation_rows(deep_doc(5001))) == 5000

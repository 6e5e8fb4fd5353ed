from itertools import combinations

import pytest
from hypothesis import given
from spacy.tokens import Doc
from strategies import VOCAB, deep_doc, doc_from, docs_with_trees

from spacy_rst import RstError, relation_between

TREE = "[N:span [S:concession a b] [N:span c]] [S:evidence [N:list d] [N:list e] [N:list f]]"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ((0, 2), (2, 3), ("concession", "SN", "a b", "c")),
        ((2, 3), (0, 1), ("concession", "NS", "c", "a b")),
        ((0, 1), (5, 6), ("evidence", "NS", "a b c", "d e f")),
        ((3, 4), (5, 6), ("list", "NN", "d", "e f")),
        pytest.param((1, 4), (4, 5), ("evidence", "NS", "a b c", "d e f"), id="not a constituent"),
    ],
)
def test_relation_at_the_lowest_common_node(first, second, expected):
    doc = doc_from(TREE)
    found = relation_between(doc[slice(*first)], doc[slice(*second)])
    assert (*found[:2], found.first.span.text, found.second.span.text) == expected


def test_no_relation_inside_an_edu():
    doc = doc_from(TREE)
    assert relation_between(doc[0:1], doc[1:2]) is None


@given(docs_with_trees(min_edus=2, binary=True))
def test_siblings_have_their_parents_relation(doc):
    for node in doc._.rst_tree.walk():
        for left, right in combinations(node.children, 2):
            name = right.relation if left.relation == "span" else left.relation
            assert relation_between(left.span, right.span) == (name, node.nuclearity, left, right)


def test_bad_spans_are_refused():
    doc, unparsed = doc_from(TREE), Doc(VOCAB, ["a", "b"])
    for first, second, message in [
        (doc[0:3], doc[2:4], "overlap"),
        (doc[0:0], doc[2:4], "no text"),
        (doc[0:1], unparsed[1:2], "one Doc"),
        (doc[0], doc[1], "two Spans"),
        (unparsed[0:1], unparsed[1:2], "no tree"),
    ]:
        with pytest.raises(RstError, match=message):
            relation_between(first, second)


def test_deep_tree():
    edus = deep_doc(5001)._.edus
    assert relation_between(edus[-1], edus[-2])[:2] == ("elaboration", "SN")

import pytest
from hypothesis import given
from spacy.tokens import Doc
from strategies import VOCAB, doc_from, docs_with_trees

from spacy_rst import RstError, dependencies


def test_rows():
    doc = doc_from("[S:title a] [N:span [N:list [N:span b] [S:cause c]] [N:list d] [N:list e]]")
    assert dependencies(doc) == [
        (1, "a", 2, "title", False, 2),
        (2, "b", 0, "ROOT", False, 0),
        (3, "c", 2, "cause", False, 0),
        (4, "d", 2, "list", True, 1),
        (5, "e", 2, "list", True, 1),
    ]


def test_unattached_trees_are_roots():
    doc = doc_from("[N:unattached a] [N:unattached [S:cause b] [N:span c]]")
    assert [row.head for row in dependencies(doc)] == [0, 3, 0]


@given(docs_with_trees())
def test_every_edu_leads_to_the_one_root(doc):
    heads = {row.id: row.head for row in dependencies(doc)}
    assert list(heads) == list(range(1, len(doc._.edus) + 1))
    assert list(heads.values()).count(0) == 1
    for edu in heads:
        for _ in heads:
            edu = heads.get(edu, 0)
        assert edu == 0


def test_no_tree():
    assert dependencies(Doc(VOCAB, [])) == []
    with pytest.raises(RstError, match="no tree"):
        dependencies(Doc(VOCAB, ["Hello"]))

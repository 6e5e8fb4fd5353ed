from hypothesis import given
from hypothesis import strategies as st
from strategies import brackets_of, doc_from, docs_with_trees

from spacy_rst.tree.flat import from_flat, to_flat
from spacy_rst.tree.node import leaves


@given(docs_with_trees())
def test_round_trip(doc):
    root = doc._.rst_tree
    assert from_flat(to_flat(root), doc._.edus) == root


def test_a_subtree_becomes_a_root():
    subtree = doc_from("[N:span a] [S:x [N:l b] [N:l c]]")._.rst_tree.children[1]
    assert to_flat(subtree) == {
        "arities": [2, 0, 0],
        "roles": "RNN",
        "relations": [None, "l", "l"],
        "scores": [None] * 3,
    }


def test_a_satellite_stands_in_for_a_pruned_nucleus():
    doc = doc_from("[S:x a] [N:span b] [S:y c]")
    first, _, last = doc._.edus
    pruned = from_flat(to_flat(doc._.rst_tree), [first, None, last])
    assert brackets_of(pruned) == "[N:span a] [S:y c]"


@given(docs_with_trees(), st.data())
def test_pruning_keeps_the_other_leaves(doc, data):
    edus = [edu if data.draw(st.booleans()) else None for edu in doc._.edus]
    root = from_flat(to_flat(doc._.rst_tree), edus)
    assert [leaf.span for leaf in (leaves(root) if root else [])] == [e for e in edus if e]
    for node in root.walk() if root else ():
        assert not node.children or (len(node.children) > 1 and "N" in node.nuclearity)

from dataclasses import FrozenInstanceError

import pytest
from hypothesis import given
from strategies import brackets_of, deep_doc, doc_from, docs_with_trees

from spacy_rst.tree.node import fold, label_of, leaves, separate_roots


def tree(brackets):
    return doc_from(brackets)._.rst_tree


def extents(root):
    return {(node.span.start, node.span.end) for node in root.walk()}


def test_members():
    root = tree("[S:cause a] [N:span [N:list b] [N:list c] [N:list d]]")
    assert [(n.span.text, n.role, n.relation, n.nuclearity) for n in root.walk()] == [
        ("a b c d", "root", None, "SN"),
        ("a", "satellite", "cause", None),
        ("b c d", "nucleus", "span", "NNN"),
        ("b", "nucleus", "list", None),
        ("c", "nucleus", "list", None),
        ("d", "nucleus", "list", None),
    ]
    assert [label_of(root), label_of(root.children[1])] == ["cause", "list"]
    with pytest.raises(FrozenInstanceError):
        root.role = "nucleus"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[N:l a] [N:l b] [N:l c]", "[N:l a] [N:l [N:l b] [N:l c]]"),
        ("[S:x a] [N:span b] [S:y c]", "[S:x a] [N:span [N:span b] [S:y c]]"),
        ("[N:span a] [S:x b] [S:y c]", "[N:span [N:span a] [S:x b]] [S:y c]"),
        ("[N:l a] [N:l b] [S:x c]", "[N:span [N:l a] [N:l b]] [S:x c]"),
        ("[N:l a] [S:x b] [N:l c]", "[N:l a] [N:l [S:x b] [N:span c]]"),
    ],
)
def test_binarize(before, after):
    assert brackets_of(tree(before).binarize()) == after


def test_flatten_merges_only_chains_of_one_relation():
    root = tree("[N:l [N:l a] [N:l b]] [N:l [N:l c] [N:l [N:m d] [N:m e]]]")
    assert brackets_of(root.flatten()) == "[N:l a] [N:l b] [N:l c] [N:l [N:m d] [N:m e]]"


@given(docs_with_trees())
def test_binarize_only_adds_nodes(doc):
    root = doc._.rst_tree
    binary = root.binarize()
    assert {node.nuclearity for node in binary.walk()} <= {None, "NS", "SN", "NN"}
    assert extents(root) <= extents(binary)
    assert binary.binarize() == binary
    doc._.rst_tree = binary
    assert doc._.rst_tree == binary


@given(docs_with_trees())
def test_flatten_only_removes_nodes(doc):
    root = doc._.rst_tree
    flat = root.flatten()
    assert extents(flat) <= extents(root)
    assert [leaf.span for leaf in leaves(flat)] == doc._.edus
    assert flat.flatten() == flat


def test_equality_needs_the_same_text_shape_and_labels():
    root = tree("[N:span a] [S:x b]")
    assert {root} == {tree("[N:span a] [S:x b]")}
    for other in ("[N:span a] [S:y b]", "[N:span a] [S:x c]", "[S:x a] [N:span b]", "a b"):
        assert root != tree(other)


def test_fold_goes_left_to_right():
    root = tree("[N:span [N:l a] [N:l b]] [S:x c]")
    assert fold(root, lambda node, parts: parts or node.span.text) == [["a", "b"], "c"]


def test_separate_roots():
    assert len(separate_roots(tree("[N:unattached a] [N:unattached [N:l b] [N:l c]]"))) == 2
    assert len(separate_roots(tree("[N:unattached a] [N:unattached b]"))) == 1


def test_jupyter_shows_the_diagram():
    html = tree("[N:span <script>] [S:cause b]")._repr_html_()
    assert "<svg" in html and "cause" in html and "<script>" not in html


def test_a_deep_tree():
    root = deep_doc(5001)._.rst_tree
    assert root.binarize() == root.flatten() == root
    assert len(repr(root)) < 200

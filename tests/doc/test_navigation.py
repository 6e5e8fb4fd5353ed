"""Walking from tokens, spans and nodes, against answers that are found by brute force."""

import gc
import weakref
from dataclasses import replace
from itertools import combinations

import pytest
import spacy
import toy
from hypothesis import given
from spacy.matcher import Matcher
from strategies import docs_with_trees

import spacy_rst
from spacy_rst import Node, RstError
from spacy_rst.doc import annotations


def check_tree(root):
    assert (root.parent, root.depth) == (None, 0)
    for node in root.walk():
        assert node.edus == [below.span for below in node.walk() if not below.children]
        nuclei = [child for child in node.children if child.role == "nucleus"]
        assert node.head == (nuclei[0].head if nuclei else node.span)
        for child in node.children:
            assert child.parent is node
            assert child.depth == node.depth + 1


def check_doc(doc):
    check_tree(root := doc._.rst_tree)
    relations = dict(
        zip(doc._.edus, (d.relation for d in spacy_rst.dependencies(doc)), strict=True)
    )
    for token in doc:
        edu = next((edu for edu in doc._.edus if edu.start <= token.i < edu.end), None)
        assert (token._.edu is None) if edu is None else (token._.edu == edu)
        assert token._.is_edu_start is (edu is not None and edu.start == token.i)
        assert token._.rst_relation == relations.get(edu, "")
        assert token._.is_connective is any(token in span for span in doc._.connectives)
    words = [token.i for token in doc if not token.is_space][:25]
    for first, last in [*combinations(words, 2), *zip(words, words, strict=True)]:
        covering = [n for n in root.walk() if n.span.start <= first and last < n.span.end]
        assert doc[first : last + 1]._.rst_node is covering[-1]


@given(docs_with_trees())
def test_every_step_agrees_with_a_search(doc):
    check_doc(doc)
    check_tree(doc._.rst_tree.binarize())
    check_tree(doc._.rst_tree.flatten())


@pytest.fixture
def doc():
    return toy.gold_docs()[1]


def test_whitespace_at_the_ends_of_a_span_does_not_count(doc):
    first = next(doc.sents)
    assert first[-1].is_space
    assert first._.rst_node is doc._.rst_tree.children[0]
    assert (first[-1:]._.rst_node, doc[2:2]._.rst_node) == (None, None)


def test_a_node_found_from_a_span_leads_up_to_the_root(doc):
    node = doc[:1]._.rst_node
    assert (node.depth, node.parent.parent) == (2, doc._.rst_tree)


@pytest.mark.parametrize("merged", [slice(1, 3), slice(4, 8), slice(0, 6), slice(9, 14)])
def test_the_answers_follow_merged_tokens(doc, merged):
    check_doc(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[merged])
    check_doc(doc)


def test_the_answers_follow_a_merge_and_a_split_that_keep_the_length(doc):
    check_doc(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[7], ["bre", "ad"], [(doc[7], 1), doc[6]])
    assert doc[5]._.is_edu_start
    check_doc(doc)


def test_the_answers_follow_new_annotations(doc):
    check_doc(doc)
    doc._.connectives = [doc[2:4]]
    doc._.edus = [doc[:3], doc[3:]]
    assert [token.i for token in doc if token._.is_connective] == [2, 3]
    assert (doc[4]._.edu, doc[4]._.rst_relation, doc[:2]._.rst_node) == (doc[3:], None, None)


def test_a_kept_node_answers_for_its_own_tree(doc):
    kept = doc[:1]._.rst_node
    parts = Node(doc[:2], (), "nucleus", "span"), Node(doc[2:], (), "satellite", "other")
    doc._.rst_tree = Node(doc[:], parts)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert (kept.depth, kept.parent.head.text) == (2, "we buy bread.")
    check_doc(doc)


def test_a_node_built_by_hand_does_not_guess_its_parent(doc):
    child = Node(doc[:2], (), "nucleus", "span")
    assert (child.head, child.edus, Node(doc[:]).parent) == (doc[:2], [doc[:2]], None)
    with pytest.raises(RstError, match="take the node from there"):
        _ = child.parent


def test_without_annotations_nothing_is_found():
    doc = spacy.blank("en")("We left.\n\nIt rained.")
    assert {(t._.edu, t._.is_edu_start, t._.is_connective, t._.rst_relation) for t in doc} == {
        (None, False, False, None)
    }
    assert doc[:2]._.rst_node is None


def test_a_derived_attribute_cannot_be_set(doc):
    with pytest.raises(RstError, match="cannot be set"):
        doc[0]._.is_edu_start = True


@pytest.mark.parametrize(
    "relation",
    ["contingency-condition", {"IN": ["contingency-condition"]}, {"REGEX": "^conting"}],
)
def test_the_matcher_reads_the_attributes_across_paragraphs(doc, relation):
    matcher = Matcher(doc.vocab, validate=True)
    token = {"rst_relation": relation, "is_edu_start": True, "is_connective": True}
    matcher.add("condition", [[{"_": token}]])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["If"]


def test_the_doc_is_indexed_once(doc, monkeypatch):
    check_doc(doc)
    monkeypatch.setattr(annotations, "spans_at", None)
    assert [(t._.edu, t._.rst_relation, doc[t.i :]._.rst_node.parent) for t in doc]


def test_the_index_does_not_keep_the_doc_alive():
    doc = toy.gold_docs()[0]
    assert doc[:1]._.rst_node.parent.children and doc[0]._.rst_relation
    gc.disable()
    try:
        reference = weakref.ref(doc)
        del doc
        assert reference() is None
    finally:
        gc.enable()


@pytest.mark.parametrize(
    "use",
    [
        spacy_rst.relations,
        spacy_rst.dependencies,
        spacy_rst.sentence_tree,
        spacy_rst.render,
        lambda node: spacy_rst.chunks(node, 10),
        lambda node: spacy_rst.summarize(node, 10),
        lambda node: spacy_rst.displacy(node, "connectives"),
        lambda node: node.span.doc._.set("rst_tree", node),
    ],
)
@pytest.mark.parametrize("split", [False, True])
def test_a_node_from_before_the_tokens_changed_is_refused(doc, use, split):
    kept = doc._.rst_tree
    with doc.retokenize() as retokenizer:
        if split:
            retokenizer.split(doc[0], list(doc[0].text), [doc[1]] * len(doc[0]))
        else:
            retokenizer.merge(doc[1:3])
    with pytest.raises(RstError, match="merged or split"):
        use(kept)
    use(doc._.rst_tree)


def test_a_kept_node_is_not_drawn_with_the_signals_of_the_next_tree(doc):
    kept = doc._.rst_tree
    plain = spacy_rst.render(kept)
    first, second = kept.children
    doc._.rst_tree = Node(kept.span, [first, replace(second, relation="other")])
    first, second = doc._.rst_tree.children
    doc._.signals = [spacy_rst.Signal("lexical", "word", [doc[:1]], second)]
    doc._.secondary_edges = [spacy_rst.SecondaryEdge(first, second, "extra")]
    assert all(word in spacy_rst.render(doc._.rst_tree) for word in ("lexical", "extra"))
    assert spacy_rst.render(kept) == plain


def test_a_kept_tree_keeps_its_connectives_in_its_rows():
    doc = toy.gold_doc(
        "We left |*because it rained, |*although we had coats.",
        ". . NS:causal-cause . NS:adversative-concession",
    )
    kept, rows = doc._.rst_tree, spacy_rst.relations(doc)
    doc._.rst_tree = None
    assert [row.connective for row in rows] == ["because", "although"]
    assert spacy_rst.relations(kept) == rows
    assert spacy_rst.relations(kept.children[0]) == rows[:1]


def test_the_matcher_passes_over_a_blank_doc():
    doc = spacy.blank("en")(" \n")
    matcher = Matcher(doc.vocab)
    matcher.add("cause", [[{"_": {"rst_relation": "causal-cause"}}]])
    assert matcher(doc) == []

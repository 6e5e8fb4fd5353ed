import pytest
from hypothesis import given
from spacy.tokens import Doc
from strategies import VOCAB, brackets_of, deep_doc, doc_from, docs_with_trees

from spacy_rst import RstError, sentence_tree
from spacy_rst.tree.node import Node, join, leaves


def with_sentences(brackets):
    """Each capitalised word starts a sentence."""
    doc = doc_from(brackets)
    for token in doc:
        token.is_sent_start = token.text.isupper()
    return doc


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        pytest.param(
            "[N:span [S:cause A] [N:span b]] [S:result [N:list C] [N:list D]]",
            "[N:span A b] [S:result [N:list C] [N:list D]]",
            id="sentences are subtrees",
        ),
        pytest.param(
            "[S:attribution A] [N:span [N:span b] [S:evidence C]]",
            "[N:span A b] [S:evidence C]",
            id="a quotation runs on into the next sentence",
        ),
        pytest.param(
            "[N:span A] [S:evidence [N:list B] [N:list c] [N:list D]]",
            "[N:span A] [S:evidence [N:list B c] [N:list D]]",
            id="a sentence holds part of a list",
        ),
        pytest.param("[N:span A B] [S:cause C]", "[N:span A B] [S:cause C]", id="an EDU holds two"),
        pytest.param("[N:span A] [S:cause b]", "A b", id="one sentence"),
    ],
)
def test_sentences_become_leaves(tree, expected):
    doc = with_sentences(tree)
    assert brackets_of(sentence_tree(doc)) == expected
    assert brackets_of(doc._.rst_tree) == tree


@given(docs_with_trees())
def test_result_is_a_valid_tree_over_the_sentences(doc):
    root = sentence_tree(doc)
    doc._.rst_tree = root
    assert [edu.text for edu in doc._.edus] == [sentence.text for sentence in doc.sents]
    assert sentence_tree(doc) == root


def test_a_subtree_keeps_its_attachment():
    doc = with_sentences("[N:span A] [S:result [N:span B] [S:cause c]]")
    node = sentence_tree(doc._.rst_tree.children[1])
    assert (node.role, node.relation, node.span.text.strip()) == ("satellite", "result", "B c")


def test_sentence_may_start_on_whitespace():
    doc = Doc(VOCAB, ["a", "\n", "b"], sent_starts=[True, True, False])
    doc._.rst_tree = join(
        [Node(doc[:1], (), "nucleus", "span"), Node(doc[2:], (), "satellite", "cause")]
    )
    assert brackets_of(sentence_tree(doc)) == "[N:span a] [S:cause b]"


def test_missing_annotation_is_named():
    with pytest.raises(RstError, match="no sentences"):
        sentence_tree(doc_from("[N:span a] [S:cause b]"))
    with pytest.raises(RstError, match="no tree"):
        sentence_tree(Doc(VOCAB, ["unparsed"]))
    with pytest.raises(RstError, match="not str"):
        sentence_tree("some text")
    assert sentence_tree(Doc(VOCAB, [" "])) is None


def test_deep_tree():
    assert len(leaves(sentence_tree(deep_doc(5001)))) == 5001

"""Whole pipelines on documents that have a layout."""

import pytest
import spacy
import toy
from strategies import brackets_of, doc_from

import spacy_rst
from spacy_rst.doc.blocks import mark_paragraphs
from spacy_rst.doc.erst import SecondaryEdge, Signal
from spacy_rst.doc.internal_layers import KEEP_TREE
from spacy_rst.doc.words import Words


def test_the_docs_own_paragraphs_setting_wins_over_the_pipelines(toy_model):
    nlp = spacy_rst.load(toy_model, paragraphs="line_breaks")
    hidden = nlp.make_doc(toy.TEXTS[1])
    mark_paragraphs(hidden, "none")
    assert Words.of(nlp(hidden)).paragraph_starts.sum() == 1
    assert Words.of(nlp(toy.TEXTS[1])).paragraph_starts.sum() == 2


def test_markup_changes_no_decision(toy_model):
    marked = "**We** left [early](http://a.org/b) *because* it rained. `The` road was wet "
    marked += "[and the bus](#bus) was _late_."
    doc, clean = spacy_rst.load(toy_model, paragraphs="markdown").pipe([marked, toy.TEXTS[0]])
    assert [edu.text for edu in doc._.edus] == [
        "**We** left [early](http://a.org/b)",
        "*because* it rained.",
        "`The` road was wet",
        "[and the bus](#bus) was _late_.",
    ]
    assert [span.text for span in doc._.connectives] == ["because", "and"]
    assert [row[:2] for row in toy.outline(doc)] == [row[:2] for row in toy.outline(clean)]


def test_a_section_is_a_subtree_and_code_is_one_edu(toy_model):
    code = f"```\n{toy.TEXTS[1]}\n```"
    sections = [f"# Rain\n\n{toy.TEXTS[0]}\n\n{code}", f"# Bus\n\n{toy.TEXTS[2]}"]
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")  # it finds sentences in the code
    nlp.add_pipe("rst_parser", config={"pretrained": str(toy_model), "paragraphs": "markdown"})
    doc = nlp("\n\n".join(sections))
    assert [child.span.text for child in doc._.rst_tree.children] == sections
    assert [child.nuclearity for child in doc._.rst_tree.children] == ["SN", "SN"]
    assert code in [edu.text for edu in doc._.edus]
    assert nlp(code)._.rst_tree.children == ()


def test_a_users_edu_may_be_markup_alone(toy_model):
    nlp = spacy_rst.load(toy_model, paragraphs="markdown")
    doc = nlp.make_doc("# We left")
    doc._.edus = [doc[:1], doc[1:]]
    assert [child.span.text for child in nlp(doc)._.rst_tree.children] == ["#", "We left"]


@pytest.mark.parametrize("asked_by", ["setting", "doc"])
def test_keep_tree_finishes_a_tree_and_keeps_what_stands_on_it(toy_model, asked_by):
    kept = "[N:joint-list We left] [N:joint-list we walked] [N:joint-list it rained]"
    doc = doc_from(f"[N:unattached {kept}] [N:unattached so] [N:unattached the bus was late]")
    first, second, third = doc._.rst_tree.children[0].children
    doc._.secondary_edges = [SecondaryEdge(third, first, "cause")]
    doc._.signals = [Signal("lexical", "word", [doc[3:4]], second)]
    nlp = spacy.blank("en", vocab=doc.vocab)
    config = {"pretrained": str(toy_model), "keep_tree": asked_by == "setting"}
    nlp.add_pipe("rst_parser", config=config)
    KEEP_TREE.set(doc, asked_by == "doc")
    nodes = list(nlp(doc)._.rst_tree.walk())
    assert kept in map(brackets_of, nodes)
    assert "unattached" not in [node.relation for node in nodes]
    assert doc._.secondary_edges == [SecondaryEdge(third, first, "cause")]
    assert [signal.node for signal in doc._.signals] == [second]
    assert KEEP_TREE.get(doc) is None

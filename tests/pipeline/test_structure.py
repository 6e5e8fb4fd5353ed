"""Whole pipelines on documents that have a layout."""

import toy

import spacy_rst
from spacy_rst.blocks import mark_paragraphs
from spacy_rst.words import Words


def test_the_docs_own_paragraphs_setting_wins_over_the_pipelines(toy_model):
    nlp = spacy_rst.load(toy_model, paragraphs="line_breaks")
    hidden = nlp.make_doc(toy.TEXTS[1])
    mark_paragraphs(hidden, "none")
    assert Words.of(nlp(hidden)).paragraph_starts.sum() == 1
    assert Words.of(nlp(toy.TEXTS[1])).paragraph_starts.sum() == 2

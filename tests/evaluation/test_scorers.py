"""The components' scorers, and gold annotation on other tokens."""

import pytest
import toy
from spacy.tokens import Doc
from spacy.training import Example
from strategies import doc_from

from spacy_rst import RstError
from spacy_rst.doc.words import Words
from spacy_rst.evaluation import scorers
from spacy_rst.pipeline.gold import gold_connectives, gold_edu_starts, gold_tree


def test_boundaries_compare_across_tokens_and_layout():
    gold = toy.gold_docs()[0]
    words = ["\n", "Weleft", "early", "because", "it rained.", "The road was wet"]
    found = Doc(gold.vocab, [*words, "and the bus was late."])
    found._.edus = [found[1:2], found[2:3], found[3:]]
    found._.connectives = [found[3:4]]
    examples = [Example(found, gold)]
    assert scorers.score_edus(examples) == {"edu_p": 2 / 3, "edu_r": 2 / 4, "edu_f": 4 / 7}
    assert scorers.score_connectives(examples)["connective_f"] == 2 / 3
    assert scorers.score_sentences(examples)["sentence_f"] == 0


def test_tree_scores_name_their_variant():
    gold = doc_from("[N:span [N:span a] [S:causal-cause b]] [S:joint-x c]")
    found = doc_from("[N:span [N:span a] [S:causal-result b]] [S:joint-x c]")
    scores = scorers.score_trees([Example(found, gold)])
    assert (scores["parseval_full"], scores["rst_parseval_full"]) == (1 / 2, 3 / 4)
    assert scores["parseval_full_class"] == scores["parseval_span"] == 1


def test_without_gold_there_is_no_score():
    examples = [Example(toy.gold_docs()[0], toy.ENGLISH(toy.TEXTS[0]))]
    for scorer in (scorers.score_edus, scorers.score_connectives, scorers.score_trees):
        assert set(scorer(examples).values()) == {None}


def test_a_gold_boundary_inside_a_word_moves_to_its_start():
    gold = doc_from("[N:span [N:span a b] [S:x c]] [S:y [N:span d] [S:z e]]")
    gold._.connectives = [gold[3:4]]
    words = Words.of(Doc(gold.vocab, ["a", "b", "cd", "e"]))
    assert gold_edu_starts(words, gold).tolist() == [True, False, True, True]
    assert gold_connectives(words, gold).tolist() == [[2, 3]]
    assert [node.span.text for node in gold_tree(words, gold).children] == ["a b", "cd e"]


def test_gold_for_another_text_is_refused():
    with pytest.raises(RstError, match="another text"):
        gold_edu_starts(Words.of(toy.ENGLISH("Other words.")), toy.gold_docs()[0])

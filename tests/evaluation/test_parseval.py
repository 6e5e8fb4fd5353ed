"""Parseval's variants and measures, and the classes of relations."""

import pytest
from hypothesis import given
from strategies import deep_doc, doc_from, docs_with_trees

from spacy_rst.evaluation.parseval import MEASURES, VARIANTS, Tally, TreeScores
from spacy_rst.tree.inventory import GUM, Inventory
from spacy_rst.tree.rstdt import _CLASSES, rstdt_class


def scored(predicted, gold):
    scores = TreeScores()
    scores.add(doc_from(predicted)._.rst_tree, doc_from(gold)._.rst_tree)
    return scores


def shared(scores, variant):
    return [scores.tally(variant, measure).shared for measure in MEASURES]


def test_each_measure_on_a_worked_example():
    scores = scored(
        "[N:span [S:cause-x a] [N:span b]] [S:mode-x [N:span c] [S:Goal d]]",
        "[N:span [N:span a] [S:cause-x b]] [S:mode-y [N:span c] [S:goal d]]",
    )
    # span, nuclearity, relation, full, relation_class, full_class
    assert shared(scores, "parseval") == [3, 2, 2, 1, 3, 2]
    assert shared(scores, "rst_parseval") == [6, 4, 3, 3, 4, 4]
    assert scores.by_label()["mode-y"] == Tally(shared=0, predicted=0, gold=1)
    assert scores.by_label(scores.class_rule())["mode"] == Tally(shared=1, predicted=1, gold=1)


def test_different_segmentations_and_tokens_compare_by_character():
    scores = scored("[N:span a b] [S:x cd]", "[N:span [N:l a] [N:l b]] [S:x c d]")
    tally = scores.tally("parseval", "full")
    assert (tally.precision, tally.recall, tally.f1) == (1, 0.5, pytest.approx(2 / 3))
    assert scores.tally("rst_parseval", "full") == Tally(shared=2, predicted=2, gold=4)


@given(docs_with_trees(min_edus=2))
def test_a_tree_matches_its_binary_form(doc):
    scores = TreeScores()
    scores.add(doc._.rst_tree.binarize(), doc._.rst_tree)
    inner = len(doc._.edus) - 1
    assert {scores.tally(v, m).f1 for v in VARIANTS for m in MEASURES} == {1}
    assert scores.tally("parseval", "span").gold == inner
    assert scores.tally("rst_parseval", "span").gold == 2 * inner
    assert sum(tally.shared for tally in scores.by_label().values()) == inner


def test_a_deep_tree_and_a_missing_one():
    root, scores = deep_doc(5001)._.rst_tree, TreeScores()
    scores.add(root, root)
    scores.add(None, root)
    assert scores.tally("parseval", "full") == Tally(shared=5000, predicted=5000, gold=10000)


def test_a_hyphen_marks_a_class_only_where_the_inventory_uses_it_so():
    classes = {
        "joint-list": "joint",
        "Same-Unit": "same-unit",
        "e-elaboration": "elaboration",
        "evaluation-n": "evaluation",
        "reason-n": "reason",
        "non-volitional-cause": "cause",
        "textual-organization": "textual-organization",
        "time-before": "time",
        "time-after": "time",
    }
    inventory = Inventory.of(classes)
    assert {name: inventory.class_of(name) for name in classes} == classes
    assert len(set(map(GUM.class_of, GUM.names))) == 15
    assert Inventory.of(["consequence-s"], ["List"]).class_of("List") == "joint"


def test_classes():
    assert len(set(_CLASSES.values())) == 18
    expected = {
        "consequence-n-e": "cause",
        "elaboration-set-member-e": "elaboration",
        "problem-solution-s": "topic-comment",
        "TextualOrganization": "textual-organization",
        "Same-Unit": "same-unit",
        "Topic-Change": "topic-change",
        "joint-list": "joint-list",
    }
    assert {label: rstdt_class(label) for label in expected} == expected

"""What the report has beside the micro averages: intervals, levels, macro averages, a baseline."""

import pytest
from spacy.tokens import Doc
from strategies import doc_from

from spacy_rst import RstError, evaluate
from spacy_rst.doc.annotations import update_meta
from spacy_rst.doc.blocks import set_blocks
from spacy_rst.tree.disrpt import LABELS, disrpt_label
from spacy_rst.tree.inventory import GUM

RIGHT = "[N:span a] [S:cause [N:list b] [N:list c]]"
WRONG = "[N:span a] [S:result [N:list b] [N:list c]]"
FOUR = "[N:span [N:span [N:span a] [S:cause b]] [S:result c]] [S:joint d]"


def docs(trees):
    made = list(map(doc_from, trees))
    for number, doc in enumerate(made):
        update_meta(doc, id=number)
    return made


def laid_out(*, sentences, paragraphs):
    """A Doc of FOUR, with the sentences "a b", "c" and "d", of which the last is a paragraph."""
    doc = doc_from(FOUR)
    for token in doc[1:] if sentences else ():
        token.is_sent_start = token.i > 1
    if paragraphs:
        set_blocks(doc, [doc.char_span(0, 5, "paragraph"), doc.char_span(6, 7, "paragraph")])
    return doc


def by_level(report):
    return {
        name: level and tuple(level["full"][key] for key in ("shared", "predicted", "gold"))
        for name, level in report["by_level"].items()
    }


def test_each_score_has_an_interval_whatever_the_order():
    gold, predicted = docs([RIGHT] * 8), docs([RIGHT, WRONG] * 4)
    report = evaluate(gold, predicted)
    low, high = report["parseval"]["full"]["interval"]
    assert 0.4 < low < 0.75 < high <= 1
    assert report["edus"]["interval"] == report["rst_parseval"]["span"]["interval"] == [1, 1]
    assert report["connectives"]["interval"] is None
    assert not any("Too few" in note for note in report["notes"])
    assert evaluate(gold[::-1], predicted) == report


def test_too_few_documents_are_told_and_those_of_one_edu_do_not_count():
    report = evaluate(docs([RIGHT] * 4), docs([WRONG] * 4))
    assert (report["parseval"]["full"]["f1"], report["parseval"]["full"]["interval"]) == (0.5, None)
    assert "Too few documents for an interval" in report["notes"][0]
    report = evaluate(docs([RIGHT] * 4 + ["a"]), docs([WRONG] * 4 + ["a"]))
    assert (report["edus"]["interval"], report["parseval"]["full"]["interval"]) == ([1, 1], None)
    assert "Too few documents for some intervals" in report["notes"][0]
    assert report["macro"]["documents"]["parseval"]["full"]["f1"] == 0.5
    assert evaluate(docs(["a"] * 6), docs(["a"] * 6))["notes"] == []


def test_macro_averages():
    one = "[N:span a] [S:cause b]"
    report = evaluate(docs([RIGHT, one]), docs([WRONG, one]))
    assert report["parseval"]["full"]["f1"] == pytest.approx(2 / 3)
    assert report["macro"]["documents"]["parseval"]["full"]["f1"] == (0.5 + 1) / 2
    over_relations = report["macro"]["classes"]["parseval"]["relation"]  # cause, list, result
    assert over_relations == pytest.approx(
        {"precision": 2 / 3, "recall": 1.5 / 3, "f1": (2 / 3 + 1) / 3, "classes": 3}
    )
    assert report["macro"]["classes"]["parseval"]["relation_class"]["classes"] == 2


def test_the_gold_gives_both_sides_their_levels():
    predicted = doc_from("[N:span [N:span a] [S:cause b]] [S:joint [N:span c] [S:result d]]")
    report = evaluate(laid_out(sentences=True, paragraphs=True), predicted)
    assert by_level(report) == {
        "within_sentence": (1, 1, 1),
        "across_sentences": (0, 0, 1),
        "across_paragraphs": (1, 2, 1),
    }
    assert len(report["notes"]) == 1


@pytest.mark.parametrize(
    ("layouts", "counts", "note"),
    [
        ([(False, False)], [None, None, None], "neither sentences nor paragraphs"),
        ([(True, False)], [1, 2, None], "no paragraph breaks"),
        ([(False, True)], [None, None, 2, 1], "marks no sentences"),
        ([(True, True), (False, True)], [1, 1, 2, 2], "mark no sentences: 1 of 2"),
        ([(True, True), (True, False)], [2, 3, 1], "one paragraph: 1 of 2"),
    ],
)
def test_no_level_is_made_up(layouts, counts, note):
    gold = [laid_out(sentences=s, paragraphs=p) for s, p in layouts]
    report = evaluate(gold, [laid_out(sentences=True, paragraphs=True) for _ in gold])
    assert [level and level[2] for level in by_level(report).values()] == counts
    assert note in report["notes"][-1]


def test_two_systems_are_compared_on_the_documents_that_both_have():
    gold, ours, theirs = docs([RIGHT] * 9), docs([RIGHT] * 9)[1:], docs([WRONG] * 9)[:-1]
    report = evaluate(gold, ours, baseline=theirs[::-1])
    assert (report["paired_test"]["documents"], report["skipped"]) == (7, 2)
    assert report["baseline"]["parseval"] == evaluate(gold[1:8], theirs[1:])["parseval"]
    test = report["paired_test"]["parseval"]
    assert test["full"] == {"difference": 0.5, "interval": [0.5, 0.5], "p_value": 2 / 2**7}
    assert test["span"] == {"difference": 0, "interval": [0, 0], "p_value": 1}
    with pytest.raises(RstError, match="no document in common"):
        evaluate(gold, gold[:2], baseline=gold[2:])


def test_a_baseline_without_trees_on_few_documents():
    gold = docs([RIGHT] * 3)
    with pytest.warns(UserWarning, match="has no tree"):
        report = evaluate(gold, gold, baseline=[Doc(d.vocab, ["a", "b", "c"]) for d in gold])
    test = report["paired_test"]["parseval"]["full"]
    assert test == {"difference": 1, "interval": None, "p_value": 0.25}
    assert "no difference can have p < 0.05" in report["notes"][-1]


def test_disrpts_labels_for_gum_and_for_other_treebanks():
    assert {disrpt_label(name) for name in GUM.names} == {*LABELS, "same-unit"}
    assert len(LABELS) == 17
    expected = {
        **{"context-circumstance": "temporal", "context-background": "frame"},
        **{"joint-disjunction": "alternation", "adversative-antithesis": "contrast"},
        **{"Consequence-n-e": "causal", "E-elaboration": "elaboration", "reason-N": "explanation"},
        **{"nonvolitional-result": "causal", "jointmult": "conjunction", "unión": "conjunction"},
        **{"Same_Unit": "same-unit", "frame": "frame", "grund": None},
    }
    assert {name: disrpt_label(name) for name in expected} == expected


def test_scores_by_disrpts_labels():
    tree = "[N:same-unit [N:span a] [S:{} b]] [N:same-unit [N:span c] [S:grund d]]"
    gold, predicted = (doc_from(tree.format(name)) for name in ("context-circumstance", "sequence"))
    with pytest.warns(UserWarning, match=r"its own class: grund\."):
        report = evaluate(gold, predicted, classes="disrpt")
    assert (report["classes"], report["parseval"]["full_class"]["f1"]) == ("disrpt", 1)
    assert list(report["by_class"]) == ["grund", "same-unit", "temporal"]


def test_a_note_counts_the_joins_of_an_unfinished_gold_tree():
    partial = "[N:unattached a] [N:unattached [N:list b] [N:list c]]"
    assert evaluate(docs([partial]), docs([RIGHT]))["notes"][-1].endswith("others: 1 of 2.")
    assert "unattached" not in str(evaluate(docs([RIGHT]), docs([partial]))["notes"])

"""The sentences and clauses that `summarize` chooses."""

import pytest
from flat_docs import flat_doc
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from strategies import VOCAB, deep_doc, doc_from, docs_with_trees

from spacy_rst import RstError, summarize
from spacy_rst.extracts.summary import ranked_sentences

NEWS = (
    "The council closed the old bridge, after engineers found cracks in the bridge. Oh well. "
    "Engineers will repair the cracks, and the council will pay the engineers. Lunch was late."
)


def texts(spans):
    return [span.text for span in spans]


def clauses(brackets, budget, **options):
    return " ".join(texts(summarize(doc_from(brackets), budget, clauses=True, **options)))


def one(span):
    return 1


@pytest.mark.parametrize("sentences", [True, False], ids=["parsed", "treebank"])
def test_whole_sentences_about_the_subject_come_first(sentences):
    doc = flat_doc(NEWS, sentences=sentences)
    assert texts(summarize(doc, 2, size=one)) == [
        "The council closed the old bridge, after engineers found cracks in the bridge.",
        "Engineers will repair the cracks, and the council will pay the engineers.",
    ]
    assert summarize(doc, 2) == []


def test_a_treebank_has_sentences_in_any_script():
    doc = flat_doc("雨很大。我们在家。", language="zh", sentences=False)
    assert texts(summarize(doc, 100)) == ["雨很大。", "我们在家。"]


def test_a_treebank_without_full_stops_gives_clauses():
    assert texts(summarize(doc_from("[S:cause it rained] [N:span we left]"), 3)) == ["we left"]


def test_a_repetition_gives_way_to_something_new():
    doc = flat_doc("Floods hit the valley. Floods hit the valley. Farmers lost their harvest.")
    assert texts(ranked_sentences(doc))[1] == "Farmers lost their harvest."


@pytest.mark.parametrize(("roles", "expected"), [("NS", "bb ."), ("SN", "cc .")])
def test_the_tree_decides_between_late_sentences(roles, expected):
    first, second = ({"N": "N:span", "S": "S:cause"}[role] for role in roles)
    doc = doc_from("[N:list aa .] " * 9 + f"[N:list [{first} bb .] [{second} cc .]]")
    assert next(text for text in texts(ranked_sentences(doc)) if text != "aa .") == expected


@pytest.mark.parametrize("clauses", [False, True])
def test_only_prose_is_taken(clauses):
    text = "---\nid: 1\n---\n# Setup\n\nRun it.\n\n```\nrun it\n```\n\n| a |\n|---|\n\n- Wait."
    doc = flat_doc(text, "markdown")
    assert texts(summarize(doc, 6, clauses=clauses)) == ["Run it.", "- Wait."]
    assert summarize(flat_doc("```\nrun\n```", "markdown"), 99, clauses=clauses) == []


def test_a_node_is_summarized_alone():
    doc = doc_from("[N:span Rain fell .] [S:result [N:list We left .] [N:list They stayed .]]")
    assert texts(summarize(doc._.rst_tree.children[1], 99)) == ["We left .", "They stayed ."]


@given(docs_with_trees(), st.integers(0, 30))
def test_sentences_are_whole_ordered_and_within_budget(doc, budget):
    measured = []
    chosen = summarize(doc, budget, size=lambda span: measured.append(span) or len(span))
    assert sum(map(len, chosen)) <= budget
    assert chosen == [sentence for sentence in doc.sents if sentence in chosen]
    assert measured == summarize(doc, len(doc)) == list(doc.sents)


@pytest.mark.parametrize(
    ("budget", "expected"), [(0, ""), (1, "b"), (2, "b c"), (3, "a b c"), (9, "a b c d")]
)
def test_nuclei_come_first_then_the_highest_satellites(budget, expected):
    tree = "[N:span [S:cause a] [N:span b]] [S:evidence [N:span c] [S:purpose d]]"
    assert clauses(tree, budget) == expected


def test_a_clause_that_does_not_fit_is_skipped_with_its_satellites():
    tree = "[S:cause [N:span a a a] [S:purpose b]] [N:span [N:span c] [S:means d]]"
    assert clauses(tree, 3) == "c d"
    assert clauses("[N:span a a a] [S:evidence [N:list b] [N:list c]]", 2) == ""


@pytest.mark.parametrize(
    "tree",
    [
        "[S:attribution-negative He denied] [N:span that he lied]",
        "[S:Attribution He denied] [N:span [N:list that he lied] [N:list and fled]]",
        "[N:span We go] [S:contingency-condition [N:list if it clears] [N:list and warms]]",
        "[N:span Wir gehen ,] [S:unless außer es regnet]",
        "[N:span Leute ,] [S:e-elaboration die lügen]",
        "[N:span Fine those] [S:elaboration-object-attribute-e who cheat]",
        "[N:span Fine those] [S:elaboration who cheat]",
        "[N:disjunction Pay] [N:disjunction or leave]",
        "[N:Same-Unit [N:span Those] [S:elaboration-attribute who cheat]] [N:Same-Unit fail]",
        "[S:attribution She said] [N:span [S:condition if it rains] [N:span we stay]]",
    ],
)
def test_bound_clauses_stay_or_all_go(tree):
    whole = doc_from(tree)[:]
    assert clauses(tree, len(whole) - 1) == ""
    assert clauses(tree, len(whole)) == whole.text


def test_an_aside_can_go_from_an_interrupted_clause():
    tree = "[N:sameunit [N:span Ann ,] [S:elaboration who sang ,]] [N:sameunit left]"
    assert [clauses(tree, budget) for budget in (2, 3)] == ["", "Ann , left"]


@given(docs_with_trees(), st.integers(0, 30))
def test_clauses_are_ordered_and_within_budget(doc, budget):
    chosen = summarize(doc, budget, clauses=True)
    assert sum(map(len, chosen)) <= budget
    assert chosen == [edu for edu in doc._.edus if edu in chosen]
    assert summarize(doc, len(doc), clauses=True) == doc._.edus


@pytest.mark.parametrize("budget", [-1, "10", None, float("nan")])
def test_bad_budget(budget):
    with pytest.raises(RstError, match="`budget` must be a number"):
        clauses("[N:list a] [N:list b]", budget)


def test_blank_doc():
    assert summarize(Doc(VOCAB), 10) == ranked_sentences(Doc(VOCAB)) == []


@pytest.mark.parametrize("clauses", [False, True])
def test_deep_tree(clauses):
    assert texts(summarize(deep_doc(5001), 4, clauses=clauses)) == ["unit 0", "unit 1"]

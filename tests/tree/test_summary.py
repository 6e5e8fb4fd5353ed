import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from strategies import VOCAB, deep_doc, doc_from, docs_with_trees

from spacy_rst import RstError, summarize


def summary(brackets, budget, **options):
    return " ".join(edu.text for edu in summarize(doc_from(brackets), budget, **options))


@pytest.mark.parametrize(
    ("budget", "expected"), [(0, ""), (1, "b"), (2, "b c"), (3, "a b c"), (9, "a b c d")]
)
def test_nuclei_come_first_then_the_highest_satellites(budget, expected):
    tree = "[N:span [S:cause a] [N:span b]] [S:evidence [N:span c] [S:purpose d]]"
    assert summary(tree, budget) == expected


def test_an_edu_that_does_not_fit_is_skipped_with_its_satellites():
    tree = "[S:cause [N:span a a a] [S:purpose b]] [N:span [N:span c] [S:means d]]"
    assert summary(tree, 3) == "c d"


def test_list_items_need_the_nucleus_of_their_list():
    assert summary("[N:span a a a] [S:evidence [N:list b] [N:list c]]", 2) == ""


@pytest.mark.parametrize("name", ["same-unit", "Same-Unit", "sameunit"])
def test_an_interrupted_clause_stays_whole(name):
    tree = f"[N:{name} [N:span Ann] [S:elaboration who sang]] [N:{name} left]"
    assert summary(tree, 1) == ""
    assert summary(tree, 2) == "Ann left"


def test_size_is_the_callers_to_define():
    tree = "[N:list aaaa] [N:list b] [N:list cc]"
    assert summary(tree, 3, size=lambda edu: len(edu.text)) == "b cc"


@given(docs_with_trees(), st.integers(0, 30))
def test_summary_is_ordered_and_within_budget(doc, budget):
    chosen = summarize(doc, budget)
    assert sum(map(len, chosen)) <= budget
    assert chosen == [edu for edu in doc._.edus if edu in chosen]
    assert summarize(doc, len(doc)) == doc._.edus


@pytest.mark.parametrize("budget", [-1, "10", None, float("nan")])
def test_bad_budget(budget):
    with pytest.raises(RstError, match="`budget` must be a number"):
        summary("[N:list a] [N:list b]", budget)


def test_blank_doc():
    assert summarize(Doc(VOCAB), 10) == []


def test_deep_tree():
    assert [edu.text for edu in summarize(deep_doc(5001), 4)] == ["unit 0", "unit 1"]

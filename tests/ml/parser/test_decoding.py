from itertools import pairwise
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import Scripted

from spacy_rst.ml.parser.decoding import decode
from spacy_rst.ml.parser.labels import Labels
from spacy_rst.ml.parser.transitions import Action, Bracket, tree_of

LABELS = Labels(["NN:list", "NS:cause", "SN:condition"])


def moves(classifier, labels=LABELS):
    (parse,) = decode(classifier, labels)
    return " ".join(step.relation or "." for step in parse)


def test_the_best_legal_move_is_taken():
    assert moves(Scripted([3], actions=[9, 0, 1, 0])) == ". . . cause cause"
    assert moves(Scripted([3], actions=[0, 0, 0, 9])) == ". . condition . condition"
    assert moves(Scripted([1])) == "."


def test_a_relation_fits_its_nuclearity():
    assert moves(Scripted([2], actions=[0, 1, 0, 0], relations=[0, 9, 9])) == ". . list"


def test_a_nuclearity_with_no_relation_is_never_chosen():
    classifier = Scripted([2], actions=[0, 9, 1, 0], relations=[0, 0])
    assert moves(classifier, Labels(["NS:cause", "SN:condition"])) == ". . cause"


def test_pooled_reduces_outweigh_a_shift_that_beats_each_of_them():
    classifier = Scripted([3], actions=[log(p) for p in (0.4, 0.3, 0.2, 0.1)])
    assert moves(classifier) == ". . list . list"


def test_a_score_is_the_probability_of_the_move_and_its_relation_among_the_legal_ones():
    classifier = Scripted([3], actions=[log(6), log(1), log(3), 0], relations=[0, log(4), 0])
    (parse,) = decode(classifier, Labels(["NN:list", "NS:cause", "NS:means"]))
    assert [step.score for step in parse] == pytest.approx([1, 1, 0.6, 0.75 * 0.8, 0.75 * 0.8])


@given(st.lists(st.integers(1, 8), min_size=1, max_size=4), st.integers(0, 99))
def test_each_document_of_a_batch_gets_the_whole_tree_that_it_gets_alone(sizes, seed):
    parses = decode(Scripted(sizes, seed=seed), LABELS)
    for size, parse in zip(sizes, parses, strict=True):
        assert [step.action for step in parse].count(Action.SHIFT) == size
        assert len(tree_of(parse)["arities"]) == 2 * size - 1
        assert [parse] == decode(Scripted([size], seed=seed), LABELS)


@given(
    st.integers(64, 90), st.integers(0, 99), st.lists(st.integers(1, 63), max_size=6, unique=True)
)
def test_speculative_decoding_saves_calls_and_changes_nothing(size, seed, cuts):
    brackets = [[], [Bracket(*pair) for pair in pairwise(sorted(cuts))]]
    alone, drafted = (Scripted([3, size], actions=[1.5, 0, 0, 0], seed=seed) for _ in range(2))
    drafted.batch_size = 8
    parses = [decode(c, LABELS, brackets=brackets) for c in (alone, drafted)]
    assert parses[0] == parses[1]
    assert drafted.calls < alone.calls

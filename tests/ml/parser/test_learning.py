from math import log

import numpy
import pytest
from scripted import Scripted
from strategies import doc_from

from spacy_rst.ml.parser.labels import Labels
from spacy_rst.ml.parser.loss import CLASS_WEIGHT, gather_targets, transition_loss
from spacy_rst.ml.parser.oracle import Oracle

LABELS = Labels(["NS:causal-cause", "NS:causal-result", "NS:mode-means"])
PAIR = "[N:span a] [S:causal-cause b]"
THREE = "[N:span a] [S:causal-cause [N:span b] [S:causal-cause c]]"
RELATION = log(3) + CLASS_WEIGHT * log(3 / 2)  # one of three is right, and two are of its class


def targets_for(brackets, exploration=0.0, **logits):
    oracle = Oracle(doc_from(brackets)._.rst_tree)
    classifier = Scripted([oracle.size], **logits)
    return classifier, gather_targets(classifier, [oracle], exploration=exploration)


def loss(brackets, weighted=False, **logits):
    return transition_loss(*targets_for(brackets, **logits), LABELS, weighted=weighted).item()


def test_the_loss_is_the_negative_log_probability_of_the_gold_moves_among_the_legal_ones():
    assert loss(PAIR) == pytest.approx(log(3) + RELATION)
    assert loss(PAIR, actions=[9, 0, 0, 0]) == pytest.approx(loss(PAIR))
    assert loss(THREE) == pytest.approx(log(4) + 2 * (log(3) + RELATION))


def test_the_papers_weights_count_a_shift_three_times_as_much_as_a_reduce():
    expected = 4 * (log(4) / 2 + 2 * log(3) / 6) + 2 * RELATION
    assert loss(THREE, weighted=True) == pytest.approx(expected)


def test_a_relation_of_the_right_class_costs_less_than_another():
    right, near, wrong = (loss(PAIR, relations=row) for row in 5 * numpy.eye(3))
    assert right < near < wrong


def test_an_unknown_relation_teaches_its_nuclearity_alone():
    assert loss("[N:span a] [S:unheard-of b]") == pytest.approx(log(3))


def test_the_gradient_favours_the_gold_move_and_leaves_an_illegal_one_alone():
    classifier, targets = targets_for(PAIR)
    transition_loss(classifier, targets, LABELS, weighted=False).backward()
    assert classifier.logits.grad[:4].tolist() == pytest.approx([0, 1 / 3, -2 / 3, 1 / 3])


def test_exploring_adds_targets_for_the_states_that_mistakes_lead_to():
    gold = targets_for(THREE)[1]
    explored = targets_for(THREE, exploration=1.0, actions=[-99, 99, 0, 0])[1]
    assert [focus[:3] for focus in explored.keys() - gold.keys()] == [(0, 2, 3)]


def test_a_document_without_a_tree_teaches_nothing():
    classifier = Scripted([3])
    targets = gather_targets(classifier, [None], exploration=1.0)
    assert transition_loss(classifier, targets, LABELS, weighted=False) == 0


@pytest.mark.parametrize("exploration", [0, 1])
def test_every_tree_of_a_partial_one_is_learnt_and_no_join_between_them(exploration):
    doc = doc_from(
        "[N:unattached [N:span a] [S:cause b]] [N:unattached c] "
        "[N:unattached [N:list [N:span d] [S:unattached e]] [N:list f]]"
    )
    oracle = Oracle(doc._.rst_tree)
    assert oracle.labels.keys() == {(0, 2), (3, 6)}
    targets = gather_targets(Scripted([6], seed=0), [oracle], exploration=exploration)
    assert {
        focus[:3]: moves[0].relation for focus, (_, moves) in targets.items() if moves[0].relation
    } == {
        (0, 1, 2): "cause",
        (3, 5, 6): "list",
    }
    assert all(3 <= focus[1] < focus[2] or focus[:3] == (0, 1, 2) for focus in targets)

from functools import cache
from itertools import product

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from strategies import deep_doc, docs_with_trees

from spacy_rst.ml.parser.oracle import Oracle
from spacy_rst.ml.parser.transitions import REDUCES, Action, State, Transition, tree_of
from spacy_rst.tree.flat import from_flat

VOCAB = spacy.blank("en").vocab
# Catalan(size - 1) shapes, times 3 ** (size - 1) nuclearities
TREE_COUNTS = {1: 1, 2: 3, 3: 18, 4: 135, 5: 1134, 6: 10206, 7: 96228}
SHIFT = Transition(Action.SHIFT)


@cache
def derivations(size, reduces=REDUCES):
    """Every binary tree over `size` EDUs, as its post-order."""
    if size == 1:
        return [(SHIFT,)]
    return [
        (*left, *right, Transition(action, "r"))
        for cut in range(1, size)
        for left, right in product(derivations(cut, reduces), derivations(size - cut, reduces))
        for action in reduces
    ]


@cache
def edus(size):
    doc = Doc(VOCAB, words=["w"] * size)
    return [doc[i : i + 1] for i in range(size)]


def follow(oracle):
    state, steps = State(oracle.size), []
    while any(state.legal):
        (step,) = oracle.best(state)
        steps.append(step)
        state.apply(step.action)
    return tuple(steps)


def replay(actions, size):
    state, built = State(size), set()
    for action in actions:
        state.apply(action)
        if action != Action.SHIFT:
            built.add((state.starts[-1], state.queue_front))
    return state, built


@pytest.mark.parametrize(("size", "count"), TREE_COUNTS.items())
def test_every_small_tree_has_one_derivation_and_the_oracle_finds_it(size, count):
    shapes = set()
    for steps in derivations(size):
        flat = tree_of(steps)
        shapes.add((*flat["arities"], flat["roles"]))
        assert follow(Oracle(from_flat(flat, edus(size)))) == steps
    assert len(shapes) == count


@pytest.mark.parametrize("size", range(2, 7))
def test_after_any_mistakes_the_oracle_names_exactly_the_moves_that_lose_nothing(size):
    paths = [tuple(step.action for step in steps) for steps in derivations(size, (Action.NN,))]
    for gold in derivations(size, (Action.NN,)):
        oracle = Oracle(from_flat(tree_of(gold), edus(size)))
        most = {}
        for path in paths:
            matched = len(replay(path, size)[1] & oracle.labels.keys())
            for cut in range(len(path) + 1):
                most[path[:cut]] = max(most.get(path[:cut], 0), matched)
        for prefix in [prefix for prefix in most if prefix not in paths]:
            lossless = {a for a in Action if most.get((*prefix, a)) == most[prefix]}
            best = {step.action for step in oracle.best(replay(prefix, size)[0])}
            assert best & {Action.SHIFT, Action.NN} == lossless


@given(docs_with_trees(binary=True))
def test_a_derivation_rebuilds_its_labelled_tree(doc):
    steps = follow(Oracle(doc._.rst_tree))
    assert from_flat(tree_of(steps), doc._.edus) == doc._.rst_tree


@given(st.sampled_from(derivations(5)))
def test_the_stack_tracks_the_most_nuclear_edu(steps):
    node = from_flat(tree_of(steps), edus(5))
    while node.children:
        node = next(child for child in node.children if child.role == "nucleus")
    assert replay([step.action for step in steps], 5)[0].nuclei == [node.span.start]


def test_a_deep_tree_needs_no_recursion():
    doc = deep_doc(5000)
    assert from_flat(tree_of(follow(Oracle(doc._.rst_tree))), doc._.edus) == doc._.rst_tree

"""Greedy parsing. A batch's documents step together, so the network runs once a step."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy
import torch
from numpy.typing import NDArray

from ..words import Flags, Indices
from .classifier import Classifier
from .labels import Labels
from .transitions import Action, Bracket, State, Transition

Floats = NDArray[numpy.floating[Any]]

SCORE_DIGITS = 4
ONLY_SHIFT = [True, False, False, False]


def decode(
    classifier: Classifier,
    labels: Labels,
    *,
    pool_reduces: bool,
    brackets: Sequence[Sequence[Bracket]] = (),
) -> list[list[Transition]]:
    """With `pool_reduces`, reduce if the three reduce actions together outweigh shift.

    `brackets` has a list for each document.
    """
    sizes = classifier.layout.sizes
    states = [State(*pair) for pair in zip(sizes, brackets or [()] * len(sizes), strict=True)]
    histories: list[list[Transition]] = [[] for _ in states]
    has_labels = labels.of_action.any(axis=1)
    named = cache(lambda pattern: [bool(re.search(pattern, name)) for name in labels.relations])
    for active, legal in lockstep(states):
        action_logits, relation_logits = vote(classifier, states, active)
        possible = numpy.where(ONLY_SHIFT, legal, has_labels)
        chances = softmax(action_logits, _narrowed(possible, legal))
        actions = chances.argmax(axis=1)
        if pool_reduces:
            actions = (chances[:, 1:].argmax(axis=1) + 1) * (chances[:, Action.SHIFT] < 0.5)
        shifts = actions == Action.SHIFT
        allowed = labels.of_action[actions] | shifts[:, None]
        if any(patterns := [states[index].bracket.relation for index in active]):
            allowed = _narrowed(allowed, numpy.array(list(map(named, patterns))))
        relations = softmax(relation_logits, allowed)
        scores = chances[numpy.arange(len(active)), actions]
        scores = (scores * numpy.where(shifts, 1, relations.max(axis=1))).round(SCORE_DIGITS)
        choices = actions.tolist(), relations.argmax(axis=1).tolist(), scores.tolist()
        for index, action, label, score in zip(active, *choices, strict=True):
            _add_forced_shifts(histories[index], states[index])
            relation = labels.relations[label] if action else None
            histories[index].append(Transition(Action(action), relation, score))
            states[index].apply(action)
    for history, state in zip(histories, states, strict=True):
        _add_forced_shifts(history, state)
    return histories


def lockstep(states: Sequence[State]) -> Iterator[tuple[list[int], Flags]]:
    """Yield the numbers of the states that face a choice, and their legal moves, until all end.

    The caller applies one action to each. Shifts that are the only legal move are made here.
    """
    active = list(range(len(states)))
    while True:
        for index in active:
            while states[index].legal == ONLY_SHIFT:
                states[index].apply(Action.SHIFT)
        if not (active := [index for index in active if any(states[index].legal)]):
            return
        yield active, numpy.array([states[index].legal for index in active])


def foci_of(classifier: Classifier, states: Sequence[State], active: list[int]) -> Indices:
    foci = numpy.array([states[index].focus for index in active])
    return foci + classifier.layout.offsets[active, None]


@torch.no_grad()
def vote(classifier: Classifier, states: Sequence[State], active: list[int]) -> list[Floats]:
    """The voters' mean logits for actions and for relations, in one copy to the host."""
    logits = torch.cat(classifier(foci_of(classifier, states, active)), dim=2).mean(0).cpu().numpy()
    return [logits[:, : len(Action)], logits[:, len(Action) :]]


def softmax(logits: Floats, allowed: Flags) -> Floats:
    logits = numpy.where(allowed, logits, -numpy.inf)
    weights = numpy.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def _narrowed(possible: Flags, wanted: Flags) -> Flags:
    """A model's treebank may lack what a bracket asks for. Then it chooses among what it has."""
    both = possible & wanted
    return numpy.where(both.any(axis=1, keepdims=True), both, possible)


def _add_forced_shifts(history: list[Transition], state: State) -> None:
    made = 2 * state.queue_front - len(state.starts)
    history.extend([Transition(Action.SHIFT, None, 1.0)] * (made - len(history)))

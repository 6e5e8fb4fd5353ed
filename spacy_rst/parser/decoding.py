"""Greedy parsing. A batch's documents step together, so the network runs once a step."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy
import torch
from numpy.typing import NDArray

from ..words import Indices
from .classifier import Classifier
from .labels import Labels
from .transitions import Action, State, Transition

Floats = NDArray[numpy.floating[Any]]

SCORE_DIGITS = 4


def decode(classifier: Classifier, labels: Labels, *, pool_reduces: bool) -> list[list[Transition]]:
    """With `pool_reduces`, reduce if the three reduce actions together outweigh shift."""
    states = [State(size) for size in classifier.layout.sizes]
    histories: list[list[Transition]] = [[] for _ in states]
    has_labels = labels.of_action.any(axis=1)
    for active in lockstep(states):
        action_logits, relation_logits = vote(classifier, states, active)
        allowed = numpy.tile(has_labels, (len(active), 1))
        allowed[:, Action.SHIFT] = [states[index].can_shift for index in active]
        chances = softmax(action_logits, allowed)
        actions = chances.argmax(axis=1)
        if pool_reduces:
            actions = (chances[:, 1:].argmax(axis=1) + 1) * (chances[:, Action.SHIFT] < 0.5)
        shifts = actions == Action.SHIFT
        relations = softmax(relation_logits, labels.of_action[actions] | shifts[:, None])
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


def lockstep(states: Sequence[State]) -> Iterator[list[int]]:
    """Yield the numbers of the states that face a choice, until all are final.

    The caller applies one action to each. Shifts that are the only legal move are made here.
    """
    active = list(range(len(states)))
    while True:
        for index in active:
            state = states[index]
            while not state.can_reduce and state.can_shift:
                state.apply(Action.SHIFT)
        active = [index for index in active if states[index].can_reduce]
        if not active:
            return
        yield active


def foci_of(classifier: Classifier, states: Sequence[State], active: list[int]) -> Indices:
    foci = numpy.array([states[index].focus for index in active])
    return foci + classifier.layout.offsets[active, None]


@torch.no_grad()
def vote(classifier: Classifier, states: Sequence[State], active: list[int]) -> list[Floats]:
    """The voters' mean logits for actions and for relations, in one copy to the host."""
    logits = torch.cat(classifier(foci_of(classifier, states, active)), dim=2).mean(0).cpu().numpy()
    return [logits[:, : len(Action)], logits[:, len(Action) :]]


def softmax(logits: Floats, allowed: NDArray[numpy.bool_]) -> Floats:
    logits = numpy.where(allowed, logits, -numpy.inf)
    weights = numpy.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def _add_forced_shifts(history: list[Transition], state: State) -> None:
    made = 2 * state.queue_front - len(state.starts)
    history.extend([Transition(Action.SHIFT, None, 1.0)] * (made - len(history)))

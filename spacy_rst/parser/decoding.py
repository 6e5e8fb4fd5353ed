"""Greedy parsing. A batch's documents step together, so the network runs once a step."""

from collections.abc import Iterator, Sequence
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
IMPOSSIBLE = -1e9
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
    for active, legal in lockstep(states):
        chances, by_action = chances_of_moves(classifier, labels, states, active, legal)
        actions, rows = chances.argmax(axis=1), numpy.arange(len(active))
        if pool_reduces:
            actions = (chances[:, 1:].argmax(axis=1) + 1) * (chances[:, Action.SHIFT] < 0.5)
        relations = by_action[rows, actions]
        scores = chances[rows, actions] * numpy.where(actions, relations.max(axis=1), 1)
        choices = (
            actions.tolist(),
            relations.argmax(axis=1).tolist(),
            scores.round(SCORE_DIGITS).tolist(),
        )
        for index, action, label, score in zip(active, *choices, strict=True):
            _add_forced_shifts(histories[index], states[index])
            relation = labels.relations[label] if action else None
            histories[index].append(Transition(Action(action), relation, score))
            states[index].apply(action)
    for history, state in zip(histories, states, strict=True):
        _add_forced_shifts(history, state)
    return histories


def chances_of_moves(
    classifier: Classifier,
    labels: Labels,
    states: Sequence[State],
    active: list[int],
    legal: Flags,
    temperature: float = 1.0,
) -> tuple[Floats, Floats]:
    """For each active state: of each action, and of each label given each action."""
    action_logits, relation_logits = vote(classifier, states, active)
    possible = numpy.where(ONLY_SHIFT, legal, labels.of_action.any(axis=1))
    allowed = labels.of_action[None]
    if any(patterns := [states[index].bracket.relation for index in active]):
        allowed = _narrowed(allowed, numpy.array(list(map(labels.named, patterns)))[:, None])
    return (
        softmax(action_logits / temperature, _narrowed(possible, legal)),
        softmax(relation_logits[:, None] / temperature, allowed),
    )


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
    """All zeros where nothing is allowed."""
    logits = numpy.where(allowed, logits, IMPOSSIBLE)
    weights = numpy.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights * allowed / weights.sum(axis=-1, keepdims=True)


def _narrowed(possible: Flags, wanted: Flags) -> Flags:
    """A model's treebank may lack what a bracket asks for. Then it chooses among what it has."""
    both = possible & wanted
    return numpy.where(both.any(axis=-1, keepdims=True), both, possible)


def _add_forced_shifts(history: list[Transition], state: State) -> None:
    made = 2 * state.queue_front - len(state.starts)
    history.extend([Transition(Action.SHIFT, None, 1.0)] * (made - len(history)))

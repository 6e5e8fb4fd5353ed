"""A classifier's probabilities for the legal actions and labels, in many states at once."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...doc.words import Flags
from .classifier import Classifier
from .labels import Labels
from .layout import Layout
from .transitions import Action, State

Floats = NDArray[numpy.floating[Any]]

IMPOSSIBLE = -1e9
ONLY_SHIFT = [True, False, False, False]


class DecisionPoint(NamedTuple):
    """Everything about a parser state that the choice of the next transition depends on."""

    focus: tuple[int, ...]  # numbered as in the batch's layout
    legal: tuple[bool, ...]  # for each `Action`
    relation: str  # the enclosing bracket's pattern for relations

    @classmethod
    def of(cls, state: State, offset: int) -> "DecisionPoint":
        """Describe a state whose document starts at row `offset` of the layout."""
        focus = tuple([edu + offset for edu in state.focus])
        return cls(focus, tuple(state.legal), state.bracket.relation)


def lockstep(
    states: Sequence[State], layout: Layout
) -> Iterator[tuple[list[int], list[DecisionPoint]]]:
    """Advance one state for each document in lockstep, until all their trees are complete.

    Yields the indices of the states that face a choice, and their decision points. The caller must
    then apply one action to each. A shift that is the only legal action is applied here.
    """
    active, offsets = list(range(len(states))), layout.offsets.tolist()
    while True:
        for index in active:
            while states[index].legal == ONLY_SHIFT:
                states[index].apply(Action.SHIFT)
        if not (active := [index for index in active if any(states[index].legal)]):
            return
        yield active, [DecisionPoint.of(states[index], offsets[index]) for index in active]


@torch.no_grad()
def mean_logits(classifier: Classifier, points: Sequence[DecisionPoint]) -> list[Floats]:
    """Return the voters' mean logits, of shape (points, actions) and of shape (points, labels)."""
    foci = numpy.array([point.focus for point in points])
    return [logits.cpu().numpy().sum(0) / len(logits) for logits in classifier(foci)]


def action_probabilities(
    points: Sequence[DecisionPoint], classifier: Classifier, labels: Labels, temperature: float = 1
) -> tuple[Floats, Floats]:
    """Return the probability of each action, and that of each label given each action.

    An action gets 0 if it is illegal, or if it is a reduce for which the model has no label. A
    label gets 0 if it belongs to another action, or if the enclosing bracket rules it out. A
    bracket's demand for an action or a relation is ignored if no label of the model can meet it.

    Returns arrays of shape (points, actions) and of shape (points, actions, labels).
    """
    action_logits, relation_logits = mean_logits(classifier, points)
    legal = numpy.array([point.legal for point in points])
    possible = numpy.where(ONLY_SHIFT, legal, labels.of_action.any(axis=1))
    allowed = labels.of_action[None]
    if any(patterns := [point.relation for point in points]):
        allowed = _narrowed(allowed, numpy.array(list(map(labels.named, patterns)))[:, None])
    return (
        softmax(action_logits / temperature, _narrowed(possible, legal)),
        softmax(relation_logits[:, None] / temperature, allowed),
    )


def softmax(logits: Floats, allowed: Flags) -> Floats:
    """Normalise the `allowed` logits along the last axis. A row with none allowed is all zeros.

    The two arrays, of shape (..., classes), are broadcast against each other.
    """
    logits = numpy.where(allowed, logits, IMPOSSIBLE)
    weights = numpy.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights * allowed / weights.sum(axis=-1, keepdims=True)


def masked(logits: Tensor, allowed: Flags) -> Tensor:
    """Make the logits that are not `allowed` impossible. Both have shape (..., classes)."""
    return logits.masked_fill(torch.as_tensor(~allowed, device=logits.device), IMPOSSIBLE)


def _narrowed(possible: Flags, wanted: Flags) -> Flags:
    """Return the `possible` classes that are `wanted`, or all of them in a row that has none."""
    both = possible & wanted
    return numpy.where(both.any(axis=-1, keepdims=True), both, possible)

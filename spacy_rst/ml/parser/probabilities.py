"""The network's probabilities for the moves that are legal, in many states at once."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy
import torch
from numpy.typing import NDArray

from ...doc.words import Flags
from .classifier import Classifier
from .labels import Labels
from .layout import Layout
from .transitions import Action, State

Floats = NDArray[numpy.floating[Any]]

IMPOSSIBLE = -1e9
ONLY_SHIFT = [True, False, False, False]


class Situation(NamedTuple):
    """All that a decision depends on."""

    focus: tuple[int, ...]  # counted in the batch's layout
    legal: tuple[bool, ...]
    relation: str  # as in `Bracket`

    @classmethod
    def of(cls, state: State, offset: int) -> "Situation":
        focus = tuple([edu + offset for edu in state.focus])
        return cls(focus, tuple(state.legal), state.bracket.relation)


def lockstep(
    states: Sequence[State], layout: Layout
) -> Iterator[tuple[list[int], list[Situation]]]:
    """Yield the numbers of the states that face a choice, and their situations, until all end.

    The caller applies one action to each. Shifts that are the only legal move are made here.
    """
    active, offsets = list(range(len(states))), layout.offsets.tolist()
    while True:
        for index in active:
            while states[index].legal == ONLY_SHIFT:
                states[index].apply(Action.SHIFT)
        if not (active := [index for index in active if any(states[index].legal)]):
            return
        yield active, [Situation.of(states[index], offsets[index]) for index in active]


@torch.no_grad()
def vote(classifier: Classifier, situations: Sequence[Situation]) -> list[Floats]:
    """The voters' mean logits for actions and for relations."""
    foci = numpy.array([situation.focus for situation in situations])
    return [logits.cpu().numpy().sum(0) / len(logits) for logits in classifier(foci)]


def probabilities_in(
    situations: Sequence[Situation], classifier: Classifier, labels: Labels, temperature: float = 1
) -> tuple[Floats, Floats]:
    """For each situation: of each action, and of each label given each action."""
    action_logits, relation_logits = vote(classifier, situations)
    legal = numpy.array([situation.legal for situation in situations])
    possible = numpy.where(ONLY_SHIFT, legal, labels.of_action.any(axis=1))
    allowed = labels.of_action[None]
    if any(patterns := [situation.relation for situation in situations]):
        allowed = _narrowed(allowed, numpy.array(list(map(labels.named, patterns)))[:, None])
    return (
        softmax(action_logits / temperature, _narrowed(possible, legal)),
        softmax(relation_logits[:, None] / temperature, allowed),
    )


def softmax(logits: Floats, allowed: Flags) -> Floats:
    """All zeros where nothing is allowed."""
    logits = numpy.where(allowed, logits, IMPOSSIBLE)
    weights = numpy.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights * allowed / weights.sum(axis=-1, keepdims=True)


def _narrowed(possible: Flags, wanted: Flags) -> Flags:
    """A model's treebank may lack what a bracket asks for. Then it chooses among what it has."""
    both = possible & wanted
    return numpy.where(both.any(axis=-1, keepdims=True), both, possible)

"""Greedy parsing. A batch's documents step together, so the network runs once a step.

A decision sees only the two top subtrees. So scouts parse stretches of a long document side by
side, and the real pass finds most of its decisions made. The tree is the same as without them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import numpy

from .classifier import Classifier
from .labels import Labels
from .layout import SENTENCE, Layout
from .probabilities import ONLY_SHIFT, Situation, probabilities_in
from .transitions import Action, Bracket, State, Transition

SCORE_DIGITS = 4
SHORTEST_STRETCH = 16  # in EDUs
FEWEST_STRETCHES = 4
FORCED_SHIFT = Transition(Action.SHIFT, None, 1.0)

Decisions = dict[Situation, Transition]


@dataclass
class _Walk:
    state: State
    offset: int  # of its document in the layout
    last_front: int  # it ends when the queue has passed this
    history: list[Transition] = field(default_factory=list)

    def advance(self, decided: Decisions) -> Situation | None:
        """Up to the first choice that is still open."""
        state = self.state
        while state.queue_front <= self.last_front and any(legal := state.legal):
            transition = FORCED_SHIFT
            if legal != ONLY_SHIFT:
                if (situation := Situation.of(state, self.offset)) not in decided:
                    return situation
                transition = decided[situation]
            self.history.append(transition)
            state.apply(transition.action)
        return None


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
    layout, decided = classifier.layout, Decisions()
    brackets = brackets or [()] * len(layout.sizes)
    decide = partial(_decide, classifier, labels, pool_reduces)
    walks = [
        _Walk(State(size, own), offset, size)
        for size, own, offset in zip(layout.sizes, brackets, layout.offsets.tolist(), strict=False)
    ]
    _walk(list(_speculative_walks(layout, brackets, classifier.lanes)), decide, decided)
    _walk(walks, decide, decided)
    return [walk.history for walk in walks]


def _speculative_walks(
    layout: Layout, brackets: Sequence[Sequence[Bracket]], lanes: int
) -> Iterator[_Walk]:
    stretch = max(SHORTEST_STRETCH, sum(layout.sizes) // lanes)
    for size, own, offset in zip(layout.sizes, brackets, layout.offsets.tolist(), strict=False):
        if size >= FEWEST_STRETCHES * stretch:
            firsts = layout.starts[offset : offset + size : stretch, SENTENCE] - offset
            for first, end in pairwise([*numpy.unique(firsts).tolist(), size]):
                ahead = [bracket for bracket in own if first <= bracket.start <= end]
                yield _Walk(State(size, ahead, first), offset, end)


def _walk(
    walks: list[_Walk], decide: Callable[[list[Situation]], list[Transition]], decided: Decisions
) -> None:
    while waiting := [(walk, found) for walk in walks if (found := walk.advance(decided))]:
        walks, situations = map(list, zip(*waiting, strict=True))
        decided.update(zip(situations, decide(situations), strict=True))


def _decide(
    classifier: Classifier, labels: Labels, pool_reduces: bool, situations: list[Situation]
) -> list[Transition]:
    probabilities, by_action = probabilities_in(situations, classifier, labels)
    actions, rows = probabilities.argmax(axis=1), numpy.arange(len(situations))
    if pool_reduces:
        actions = (probabilities[:, 1:].argmax(axis=1) + 1) * (probabilities[:, Action.SHIFT] < 0.5)
    relations = by_action[rows, actions]
    scores = probabilities[rows, actions] * numpy.where(actions, relations.max(axis=1), 1)
    choices = actions, relations.argmax(axis=1), scores.round(SCORE_DIGITS)
    return [
        Transition(Action(action), labels.relations[label] if action else None, score)
        for action, label, score in zip(*(column.tolist() for column in choices), strict=True)
    ]

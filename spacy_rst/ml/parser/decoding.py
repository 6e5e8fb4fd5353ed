"""Greedy shift-reduce decoding (Guz, Huber and Carenini 2020), sped up by speculation.

The documents of a batch advance in lockstep, so one call of the classifier scores a state of each.
A long document alone would need a call for every state. Speculative decoding therefore first parses
stretches of the document in lockstep, each from an empty stack, and caches the decisions of these
drafts. The real pass then finds most of its decisions in the cache.

A decision depends on nothing but its `DecisionPoint`, which is the cache's key. So the tree is the
same with and without speculation.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy

from .classifier import Classifier
from .labels import Labels
from .layout import SENTENCE, Layout
from .probabilities import ONLY_SHIFT, DecisionPoint, action_probabilities
from .transitions import Action, Bracket, State, Transition

SCORE_DIGITS = 4
MIN_STRETCH = 16  # in EDUs
MIN_STRETCHES = 4
FORCED_SHIFT = Transition(Action.SHIFT, None, 1.0)

Decisions = dict[DecisionPoint, Transition]


@dataclass
class _Parse:
    """A parse in progress, of a whole document or of a stretch of one."""

    state: State
    offset: int  # the layout's row for its document's first EDU
    last_front: int  # it stops once the front of the queue has passed this EDU
    history: list[Transition] = field(default_factory=list)

    def advance(self, decided: Decisions) -> DecisionPoint | None:
        """Apply forced and cached transitions, and return the first undecided point, if any."""
        state = self.state
        while state.queue_front <= self.last_front and any(legal := state.legal):
            transition = FORCED_SHIFT
            if legal != ONLY_SHIFT:
                if (point := DecisionPoint.of(state, self.offset)) not in decided:
                    return point
                transition = decided[point]
            self.history.append(transition)
            state.apply(transition.action)
        return None


def decode(
    classifier: Classifier,
    labels: Labels,
    *,
    brackets: Sequence[Sequence[Bracket]] = (),
) -> list[list[Transition]]:
    """Return the transitions that parse each document that the classifier has read.

    A transition's score is the probability of its action, times that of its label if it reduces.
    The parser reduces whenever the three reduce actions together are at least as likely as shift.
    Taking the likeliest single action would shift too often, since doubt about the nuclearity
    splits the probability of reducing.

    brackets: for each document, the brackets that its tree must contain.
    """
    layout, decided = classifier.layout, Decisions()
    brackets = brackets or [()] * len(layout.sizes)
    documents = list(zip(layout.sizes, layout.offsets.tolist(), brackets, strict=False))
    stretch = max(MIN_STRETCH, sum(layout.sizes) // classifier.batch_size)
    drafts = [draft for document in documents for draft in _drafts(layout, stretch, *document)]
    parses = [_Parse(State(size, given), offset, size) for size, offset, given in documents]
    for active in (drafts, parses):
        while waiting := [(parse, point) for parse in active if (point := parse.advance(decided))]:
            active, points = [parse for parse, _ in waiting], [point for _, point in waiting]
            transitions = _decide(classifier, labels, points)
            decided.update(zip(points, transitions, strict=True))
    return [parse.history for parse in parses]


def _drafts(
    layout: Layout, stretch: int, size: int, offset: int, brackets: Sequence[Bracket]
) -> Iterator[_Parse]:
    """Cut a long document at sentence starts into speculative parses of about `stretch` EDUs."""
    if size >= MIN_STRETCHES * stretch:
        firsts = layout.starts[offset : offset + size : stretch, SENTENCE] - offset
        for first, end in pairwise([*numpy.unique(firsts).tolist(), size]):
            ahead = [bracket for bracket in brackets if first <= bracket.start <= end]
            yield _Parse(State(size, ahead, first), offset, end)


def _decide(
    classifier: Classifier, labels: Labels, points: list[DecisionPoint]
) -> list[Transition]:
    probabilities, label_probabilities = action_probabilities(points, classifier, labels)
    rows = numpy.arange(len(points))
    actions = (probabilities[:, 1:].argmax(axis=1) + 1) * (probabilities[:, Action.SHIFT] < 0.5)
    relations = label_probabilities[rows, actions]
    scores = probabilities[rows, actions] * numpy.where(actions, relations.max(axis=1), 1)
    choices = actions, relations.argmax(axis=1), scores.round(SCORE_DIGITS)
    return [
        Transition(Action(action), labels.relations[label] if action else None, score)
        for action, label, score in zip(*(column.tolist() for column in choices), strict=True)
    ]

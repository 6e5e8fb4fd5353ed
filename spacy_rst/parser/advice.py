"""A teacher's probabilities for the states on its own derivations, and a student's loss on them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy
import torch
from spacy.tokens import Doc
from torch import Tensor

from ..annotations import EDUS, TREE, get_edus
from ..record import Layer, pack_array, unpack_array
from ..words import Indices
from .chances import IMPOSSIBLE, chances_in, lockstep
from .classifier import Classifier
from .labels import Labels
from .layout import Layout
from .oracle import Oracle
from .transitions import Action, Bracket, State

TEMPERATURE = 1.5  # a parser is too sure of itself
SAMPLES = 2  # derivations beside that of the likeliest moves


class Advice(NamedTuple):
    foci: Indices  # with the character offset of each EDU for its number
    chances: numpy.ndarray  # a row a focus: of shift, then of each label
    labels: list[str]

    def counted_in(self, offsets: Indices) -> "Advice":
        """With EDU numbers again. A state is dropped if the text of a subtree is gone."""
        foci = numpy.searchsorted(offsets, self.foci)
        s2_start, s1_start, front, _, s1_nucleus = foci.T
        kept = (s2_start < s1_start) & (s1_start < front) & (s1_nucleus < front)
        return Advice(foci[kept], self.chances[kept], self.labels)


ADVICE: Layer[Advice] = Layer(
    "advice",
    stands_on=(EDUS, TREE),
    pack=lambda advice: [pack_array(advice.foci), pack_array(advice.chances), advice.labels],
    unpack=lambda stored: Advice(unpack_array(stored[0]), unpack_array(stored[1]), stored[2]),
)


def edu_offsets(doc: Doc) -> Indices:
    """Of each EDU, then of the text's end."""
    return numpy.array([*(edu.start_char for edu in get_edus(doc)), len(doc.text)])


def advice_on(
    references: Sequence[Doc], oracles: Sequence[Oracle | None], layout: Layout
) -> Iterator[Advice]:
    """Counted as in the layout. It is void where the student's tokens have merged two EDUs."""
    for doc, oracle, first in zip(references, oracles, layout.offsets, strict=False):
        if oracle and (advice := ADVICE.get(doc)) and oracle.size == len(get_edus(doc)):
            advice = advice.counted_in(edu_offsets(doc))
            yield advice._replace(foci=advice.foci + first)


def advise(
    classifier: Classifier,
    labels: Labels,
    brackets: Sequence[Sequence[Bracket]],
    offsets: Sequence[Indices],
) -> list[Advice]:
    """Each document has its `brackets`, and its `edu_offsets`."""
    seen: list[dict[tuple[int, ...], numpy.ndarray]] = [{} for _ in brackets]
    chance = numpy.random.default_rng(0)
    for noise in (0, *[1] * SAMPLES):
        states = [State(*pair) for pair in zip(classifier.layout.sizes, brackets, strict=True)]
        for active, situations in lockstep(states, classifier.layout):
            moves, relations = chances_in(situations, classifier, labels, TEMPERATURE)
            rows = numpy.hstack([moves[:, :1], (moves[:, :, None] * relations).sum(1)])
            drawn = numpy.log(moves + 1e-30) + noise * chance.gumbel(size=moves.shape)
            for index, row, action in zip(active, rows, drawn.argmax(1).tolist(), strict=True):
                seen[index][states[index].focus] = row
                states[index].apply(action)
    return [
        Advice(
            own[numpy.array(list(rows), int).reshape(-1, 5)],
            numpy.array(list(rows.values()), numpy.float16).reshape(-1, 1 + len(labels.index)),
            list(labels.index),
        )
        for rows, own in zip(seen, offsets, strict=True)
    ]


def advice_loss(classifier: Classifier, advice: Advice, labels: Labels) -> Tensor:
    """Cross-entropy, summed over foci, which are counted as in the classifier's layout.

    A label that the student lacks still teaches its nuclearity.
    """
    if not len(advice.foci):
        return torch.zeros(())
    actions, relations = classifier(advice.foci)
    theirs, chances = Labels(advice.labels), advice.chances.astype(numpy.float32)
    of_actions = chances[:, 1:] @ theirs.of_action.T
    of_actions[:, Action.SHIFT] = chances[:, 0]
    of_labels = chances[:, 1:] @ (numpy.array(advice.labels)[:, None] == list(labels.index))
    cannot = numpy.zeros(of_actions.shape, bool)
    cannot[:, Action.SHIFT] = classifier.layout.is_end[advice.foci[:, 2]]
    loss = _cross_entropy(actions, of_actions, cannot)
    for own in labels.of_action[labels.of_action.any(axis=1)]:
        loss = loss + _cross_entropy(relations, of_labels * own, ~own)
    return loss / len(actions)


def _cross_entropy(logits: Tensor, wanted: numpy.ndarray, excluded: numpy.ndarray) -> Tensor:
    logits = logits.masked_fill(torch.as_tensor(excluded, device=logits.device), IMPOSSIBLE)
    return -(logits.log_softmax(-1) * logits.new_tensor(wanted * ~excluded)).sum()

"""A teacher's probabilities for the states on its own derivations, and a student's loss on them."""

from collections.abc import Iterator, Sequence

import numpy
import torch
from spacy.tokens import Doc
from torch import Tensor

from ...doc.annotations import get_edus
from ...doc.teacher_layers import TEACHER_PROBABILITIES, TeacherProbabilities
from ...doc.words import Indices
from .classifier import Classifier
from .labels import Labels
from .layout import Layout
from .oracle import Oracle
from .probabilities import IMPOSSIBLE, lockstep, probabilities_in
from .transitions import Action, Bracket, State

TEMPERATURE = 1.5  # a parser is too sure of itself
SAMPLES = 2  # derivations beside that of the likeliest moves


def edu_offsets(doc: Doc) -> Indices:
    """Of each EDU, then of the text's end."""
    return numpy.array([*(edu.start_char for edu in get_edus(doc)), len(doc.text)])


def teacher_probabilities_in(
    references: Sequence[Doc], oracles: Sequence[Oracle | None], layout: Layout
) -> Iterator[TeacherProbabilities]:
    """Counted as in the layout. It is void where the student's tokens have merged two EDUs."""
    for doc, oracle, first in zip(references, oracles, layout.offsets, strict=False):
        if (
            oracle
            and (teacher := TEACHER_PROBABILITIES.get(doc))
            and oracle.size == len(get_edus(doc))
        ):
            teacher = teacher.counted_in(edu_offsets(doc))
            yield teacher._replace(foci=teacher.foci + first)


def record_probabilities(
    classifier: Classifier,
    labels: Labels,
    brackets: Sequence[Sequence[Bracket]],
    offsets: Sequence[Indices],
) -> list[TeacherProbabilities]:
    """Each document has its `brackets`, and its `edu_offsets`."""
    seen: list[dict[tuple[int, ...], numpy.ndarray]] = [{} for _ in brackets]
    rng = numpy.random.default_rng(0)
    for noise in (0, *[1] * SAMPLES):
        states = [State(*pair) for pair in zip(classifier.layout.sizes, brackets, strict=True)]
        for active, situations in lockstep(states, classifier.layout):
            moves, relations = probabilities_in(situations, classifier, labels, TEMPERATURE)
            rows = numpy.hstack([moves[:, :1], (moves[:, :, None] * relations).sum(1)])
            drawn = numpy.log(moves + 1e-30) + noise * rng.gumbel(size=moves.shape)
            for index, row, action in zip(active, rows, drawn.argmax(1).tolist(), strict=True):
                seen[index][states[index].focus] = row
                states[index].apply(action)
    return [
        TeacherProbabilities(
            own[numpy.array(list(rows), int).reshape(-1, 5)],
            numpy.array(list(rows.values()), numpy.float16).reshape(-1, 1 + len(labels.index)),
            list(labels.index),
        )
        for rows, own in zip(seen, offsets, strict=True)
    ]


def distillation_loss(
    classifier: Classifier, teacher: TeacherProbabilities, labels: Labels
) -> Tensor:
    """Cross-entropy, summed over foci, which are counted as in the classifier's layout.

    A label that the student lacks still teaches its nuclearity.
    """
    if not len(teacher.foci):
        return torch.zeros(())
    actions, relations = classifier(teacher.foci)
    theirs, probabilities = Labels(teacher.labels), teacher.probabilities.astype(numpy.float32)
    of_actions = probabilities[:, 1:] @ theirs.of_action.T
    of_actions[:, Action.SHIFT] = probabilities[:, 0]
    of_labels = probabilities[:, 1:] @ (numpy.array(teacher.labels)[:, None] == list(labels.index))
    cannot = numpy.zeros(of_actions.shape, bool)
    cannot[:, Action.SHIFT] = classifier.layout.is_end[teacher.foci[:, 2]]
    loss = _cross_entropy(actions, of_actions, cannot)
    for own in labels.of_action[labels.of_action.any(axis=1)]:
        loss = loss + _cross_entropy(relations, of_labels * own, ~own)
    return loss / len(actions)


def _cross_entropy(logits: Tensor, wanted: numpy.ndarray, excluded: numpy.ndarray) -> Tensor:
    logits = logits.masked_fill(torch.as_tensor(excluded, device=logits.device), IMPOSSIBLE)
    return -(logits.log_softmax(-1) * logits.new_tensor(wanted * ~excluded)).sum()

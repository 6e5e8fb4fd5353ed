"""Knowledge distillation for the parser (Hinton, Vinyals and Dean 2015).

A student learns a teacher's probabilities of actions and labels. The teacher records them for the
states on its own derivations. A state is stored by character offsets, so that it survives edits to
the text.
"""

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
from .probabilities import action_probabilities, lockstep, masked
from .transitions import Action, Bracket, State

TEMPERATURE = 1.5  # softens the teacher's probabilities, since a parser is overconfident
SAMPLES = 2  # sampled derivations, beside the greedy one


def edu_offsets(doc: Doc) -> Indices:
    """Return the character offset of each EDU and then of the text's end, of shape (EDUs + 1,)."""
    return numpy.array([*(edu.start_char for edu in get_edus(doc)), len(doc.text)])


def teacher_probabilities_in(
    references: Sequence[Doc], oracles: Sequence[Oracle | None], layout: Layout
) -> Iterator[TeacherProbabilities]:
    """Yield the teacher's probabilities for each Doc that has any, with foci as in the layout.

    A Doc is skipped if it has no oracle, or if the student's tokens have merged two of its EDUs.
    """
    for doc, oracle, first in zip(references, oracles, layout.offsets, strict=False):
        if (
            oracle
            and (teacher := TEACHER_PROBABILITIES.get(doc))
            and oracle.size == len(get_edus(doc))
        ):
            teacher = teacher.with_edu_numbers(edu_offsets(doc))
            yield teacher._replace(foci=teacher.foci + first)


def record_probabilities(
    classifier: Classifier,
    labels: Labels,
    brackets: Sequence[Sequence[Bracket]],
    offsets: Sequence[Indices],
) -> list[TeacherProbabilities]:
    """Record a teacher's probabilities along its greedy derivation and SAMPLES sampled ones.

    brackets: for each document, the brackets that its derivations must respect.
    offsets: for each document, its `edu_offsets`.
    Returns a record for each document. Its foci have shape (foci, 5), and its probabilities have
    shape (foci, 1 + labels): that of shift, then that of reducing with each label.
    """
    seen: list[dict[tuple[int, ...], numpy.ndarray]] = [{} for _ in brackets]
    rng = numpy.random.default_rng(0)
    for noise in (0, *[1] * SAMPLES):
        states = [State(*pair) for pair in zip(classifier.layout.sizes, brackets, strict=True)]
        for active, points in lockstep(states, classifier.layout):
            moves, relations = action_probabilities(points, classifier, labels, TEMPERATURE)
            rows = numpy.hstack([moves[:, :1], (moves[:, :, None] * relations).sum(1)])
            scores = numpy.log(moves + 1e-30) + noise * rng.gumbel(size=moves.shape)
            for index, row, action in zip(active, rows, scores.argmax(1).tolist(), strict=True):
                seen[index][states[index].focus] = row
                states[index].apply(action)
    return [
        TeacherProbabilities(
            doc_offsets[numpy.array(list(rows), int).reshape(-1, 5)],
            numpy.array(list(rows.values()), numpy.float16).reshape(-1, 1 + len(labels.index)),
            list(labels.index),
        )
        for rows, doc_offsets in zip(seen, offsets, strict=True)
    ]


def distillation_loss(
    classifier: Classifier, teacher: TeacherProbabilities, labels: Labels
) -> Tensor:
    """Return the cross-entropy of the student's actions and labels against the teacher's.

    It is a scalar, summed over foci and averaged over voters. A label that the student lacks still
    teaches its nuclearity.

    teacher: its foci must be numbered as in the classifier's layout.
    labels: the student's labels.
    """
    if not len(teacher.foci):
        return torch.zeros(())
    actions, relations = classifier(teacher.foci)
    probabilities = teacher.probabilities.astype(numpy.float32)
    of_actions = probabilities[:, 1:] @ Labels(teacher.labels).of_action.T
    of_actions[:, Action.SHIFT] = probabilities[:, 0]
    of_labels = probabilities[:, 1:] @ (numpy.array(teacher.labels)[:, None] == list(labels.index))
    legal = numpy.ones(of_actions.shape, bool)
    legal[:, Action.SHIFT] = ~classifier.layout.is_end[teacher.foci[:, 2]]
    loss = _cross_entropy(actions, of_actions, legal)
    for allowed in labels.of_action[labels.of_action.any(axis=1)]:
        loss = loss + _cross_entropy(relations, of_labels, allowed)
    return loss / len(actions)


def _cross_entropy(logits: Tensor, target: numpy.ndarray, allowed: numpy.ndarray) -> Tensor:
    """Sum the cross-entropy over the `allowed` classes.

    logits: of shape (voters, foci, classes).
    target: probabilities of shape (foci, classes).
    allowed: flags of shape (foci, classes) or (classes,).
    """
    return -(masked(logits, allowed).log_softmax(-1) * logits.new_tensor(target * allowed)).sum()

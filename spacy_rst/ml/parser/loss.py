"""The parser's loss, over the gold derivation and over one that the network samples itself.

Sampling is training with exploration (Cross and Huang 2016): the dynamic oracle gives the targets
in the states that the parser's mistakes lead to.
"""

from collections.abc import Sequence

import numpy
import torch
from torch import Tensor

from .classifier import Classifier
from .labels import Labels, label_for
from .oracle import Oracle
from .probabilities import IMPOSSIBLE, lockstep, masked, mean_logits
from .transitions import Action, State, Transition

# For each focus: the legal actions, and the best moves.
Targets = dict[tuple[int, ...], tuple[tuple[bool, ...], tuple[Transition, ...]]]

PAPER_WEIGHTS = [3 / 6, 1 / 6, 1 / 6, 1 / 6]
CLASS_WEIGHT = 0.5  # partial credit for a relation of the right class


def gather_targets(
    classifier: Classifier, oracles: Sequence[Oracle | None], *, exploration: float
) -> Targets:
    """Return the legal actions and the oracle's best moves for each state to train on.

    A state in which all actions are equally good is left out.

    oracles: one for each document of the classifier's batch, or None to skip the document.
    exploration: the temperature of the sampled derivation. At 0 only the gold one is followed.
    """
    targets: Targets = {}
    # The gold derivation comes last: where both reach one focus, its target is kept.
    for temperature in (exploration, 0.0) if exploration else (0.0,):
        states = [State(oracle.size if oracle else 0) for oracle in oracles]
        for active, points in lockstep(states, classifier.layout):
            best = [oracle.best(states[i]) for i in active if (oracle := oracles[i])]
            foci, legal, _ = zip(*points, strict=True)
            targets.update(zip(foci, zip(legal, best, strict=True), strict=True))
            actions = [moves[0].action for moves in best]
            if temperature:
                action_logits, _ = mean_logits(classifier, points)
                logits = numpy.where(legal, action_logits / temperature, IMPOSSIBLE)
                actions = (logits + numpy.random.gumbel(size=logits.shape)).argmax(1).tolist()
            for index, action in zip(active, actions, strict=True):
                states[index].apply(action)
    return {focus: target for focus, target in targets.items() if len(target[1]) < len(Action)}


def transition_loss(
    classifier: Classifier, targets: Targets, labels: Labels, *, weighted: bool
) -> Tensor:
    """Return the negative log-probability of the best moves and their labels, as a scalar.

    Where several moves are best, their probabilities are added. The loss is summed over the targets
    and averaged over the voters. A label of the right class earns partial credit, and a relation
    that `labels` lacks teaches only its nuclearity.

    weighted: give a shift three times the weight of a reduce in the loss of the actions, as Guz,
        Huber and Carenini (2020) do. The four weights are scaled to a mean of 1.
    """
    if not targets:
        return torch.zeros(())
    logits = classifier(numpy.array(list(targets)))
    legal = numpy.array([legal for legal, _ in targets.values()])
    best = numpy.zeros_like(legal)
    rows, relations = [], []
    for row, (_, moves) in enumerate(targets.values()):
        best[row, [move.action for move in moves]] = True
        if moves[0].relation and label_for(moves[0]) in labels.index:
            rows.append(row)
            relations.append(labels.index[label_for(moves[0])])
    losses = _log_loss(logits.actions, best, legal)
    if weighted:
        losses = losses * losses.new_tensor(PAPER_WEIGHTS)[best.argmax(axis=1)] * len(Action)
    loss = losses.sum()
    if rows:
        possible = labels.of_action[best[rows].argmax(axis=1)]
        exact = numpy.eye(len(labels.index), dtype=bool)[relations]
        near = labels.same_class[relations] & possible
        loss = loss + _log_loss(logits.relations[:, rows], exact, possible).sum()
        loss = loss + CLASS_WEIGHT * _log_loss(logits.relations[:, rows], near, possible).sum()
    return loss / len(logits.actions)


def _log_loss(logits: Tensor, correct: numpy.ndarray, possible: numpy.ndarray) -> Tensor:
    """Return the negative log of the `correct` classes' total probability among the `possible`.

    logits: of shape (voters, foci, classes).
    correct, possible: flags of shape (foci, classes).
    Returns losses of shape (voters, foci).
    """
    return masked(logits, possible).logsumexp(dim=-1) - masked(logits, correct).logsumexp(dim=-1)

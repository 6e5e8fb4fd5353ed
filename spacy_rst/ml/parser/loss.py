"""The parser's loss, over the gold derivation and over one that the network samples itself."""

from collections.abc import Sequence

import numpy
import torch
from torch import Tensor

from .classifier import Classifier
from .labels import Labels, label_for
from .oracle import Oracle
from .probabilities import IMPOSSIBLE, lockstep, vote
from .transitions import Action, State, Transition

# For each focus: the legal actions, and the best moves.
Targets = dict[tuple[int, ...], tuple[tuple[bool, ...], tuple[Transition, ...]]]

PAPER_WEIGHTS = [3 / 6, 1 / 6, 1 / 6, 1 / 6]
CLASS_WEIGHT = 0.5  # partial credit for a relation of the right class


def gather_targets(
    classifier: Classifier, oracles: Sequence[Oracle | None], *, exploration: float
) -> Targets:
    """`exploration` is the temperature of the sampled derivation; at 0 there is none."""
    targets: Targets = {}
    # The gold derivation comes last: where both reach one focus, its lesson stands.
    for temperature in (exploration, 0.0) if exploration else (0.0,):
        states = [State(oracle.size if oracle else 0) for oracle in oracles]
        for active, situations in lockstep(states, classifier.layout):
            best = [oracle.best(states[i]) for i in active if (oracle := oracles[i])]
            foci, legal, _ = zip(*situations, strict=True)
            targets.update(zip(foci, zip(legal, best, strict=True), strict=True))
            actions = [moves[0].action for moves in best]
            if temperature:
                logits = numpy.where(
                    legal, vote(classifier, situations)[0] / temperature, IMPOSSIBLE
                )
                actions = (logits + numpy.random.gumbel(size=logits.shape)).argmax(1).tolist()
            for index, action in zip(active, actions, strict=True):
                states[index].apply(action)
    return {focus: target for focus, target in targets.items() if len(target[1]) < len(Action)}


def loss_of(classifier: Classifier, targets: Targets, labels: Labels, *, weighted: bool) -> Tensor:
    """The negative log-probability of the best moves, summed over lessons, averaged over voters.

    With `weighted`, an action counts as in the paper: shift 3/6 and each reduce 1/6.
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
    losses = _surprise(logits.actions, best, legal)
    if weighted:
        losses = losses * losses.new_tensor(PAPER_WEIGHTS)[best.argmax(axis=1)] * len(Action)
    loss = losses.sum()
    if rows:
        possible = labels.of_action[best[rows].argmax(axis=1)]
        exact = numpy.eye(len(labels.index), dtype=bool)[relations]
        near = labels.same_class[relations] & possible
        loss = loss + _surprise(logits.relations[:, rows], exact, possible).sum()
        loss = loss + CLASS_WEIGHT * _surprise(logits.relations[:, rows], near, possible).sum()
    return loss / len(logits.actions)


def _surprise(logits: Tensor, wanted: numpy.ndarray, possible: numpy.ndarray) -> Tensor:
    def mass(mask: numpy.ndarray) -> Tensor:
        excluded = torch.as_tensor(~mask, device=logits.device)
        return logits.masked_fill(excluded, IMPOSSIBLE).logsumexp(dim=-1)

    return mass(possible) - mass(wanted)

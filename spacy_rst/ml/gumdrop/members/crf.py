"""A linear-chain conditional random field (Lafferty et al. 2001).

A path's score is the sum of its `emissions[position, label]` and `transitions[from, to]`.
"""

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor


def log_partition(emissions: Tensor, transitions: Tensor) -> Tensor:
    """Return the log of the sum of exp(score) over all paths, of shape (sequences,).

    This is the forward algorithm as a parallel reduction. A step is a matrix in the log semiring,
    whose product is associative. So neighbouring steps are multiplied in pairs, and the loop runs
    only log(length) times.

    emissions: of shape (sequences, length, labels).
    transitions: of shape (labels, labels).
    """
    first = emissions[:, :1, None, :].expand(-1, -1, len(transitions), -1)
    steps = torch.cat([first, transitions + emissions[:, 1:, None, :]], dim=1)
    while (length := steps.shape[1]) > 1:
        left, right = steps[:, : length - 1 : 2], steps[:, 1::2]
        paired = (left[..., None] + right[:, :, None]).logsumexp(3)
        steps = torch.cat([paired, steps[:, length - length % 2 :]], dim=1)
    return steps[:, 0, 0].logsumexp(1)


def negative_log_likelihood(emissions: Tensor, transitions: Tensor, labels: Tensor) -> Tensor:
    """Return the scalar loss of the gold `labels`, of shape (sequences, length), summed over them.

    The other arguments are as for `log_partition`.
    """
    gold = emissions.gather(2, labels[..., None]).sum()
    gold = gold + transitions[labels[:, :-1], labels[:, 1:]].sum()
    return log_partition(emissions, transitions).sum() - gold


def marginals(emissions: Tensor, transitions: Tensor) -> Tensor:
    """Return each label's probability at each position, as the gradient of `log_partition`.

    The emissions are of one sequence. They and the result have shape (length, labels).
    """
    with torch.inference_mode(False), torch.enable_grad():
        scores = emissions.detach().double().requires_grad_()
        total = log_partition(scores[None], transitions.detach().double())
        return torch.autograd.grad(total.sum(), scores)[0]


def best_paths(emissions: NDArray, transitions: NDArray, n: int) -> tuple[NDArray, NDArray]:
    """Find up to `n` best paths through one sequence, by the n-best Viterbi algorithm.

    emissions: of shape (length, labels).
    transitions: of shape (labels, labels).
    Returns the paths, of shape (paths, length), with the best first, and their scores, of shape
    (paths,).
    """
    n_labels = len(transitions)
    labels = numpy.arange(n_labels)
    scores = numpy.full((n_labels * n), -numpy.inf)  # n slots for the paths that end in each label
    scores[::n] = emissions[0]
    moves = transitions.repeat(n, axis=0).T
    pointers = []
    for emission in emissions[1:]:
        extended = moves + scores
        best = numpy.argsort(-extended, axis=1, kind="stable")[:, :n]
        scores = (extended[labels[:, None], best] + emission[:, None]).ravel()
        pointers.append(best.ravel())
    last = numpy.argsort(-scores, kind="stable")[:n]
    slots = [last[numpy.isfinite(scores[last])]]
    for pointer in reversed(pointers):
        slots.append(pointer[slots[-1]])
    return numpy.array(slots[::-1]).T // n, scores[slots[0]]

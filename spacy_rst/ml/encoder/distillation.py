"""A teacher's token vectors, and a loss that gives a student's the same geometry.

The loss is linear centred kernel alignment (Kornblith et al. 2019). It has no weights of its own,
and the two encoders may differ in width.
"""

import numpy
import torch
from torch import Tensor

from ...doc.teacher_layers import TEACHER_VECTORS, WordVectors
from ...doc.words import Words

WEIGHT = 0.5  # for each word, against the heads' losses
STEPS = 24  # of a stored value, in one standard deviation
FEWEST_WORDS = 16


def teacher_vectors(words: Words, token_vectors: Tensor) -> WordVectors:
    """Standardised, or a few large channels would be all that there is to imitate."""
    values = _standardised(token_vectors.cpu()[words.tokens]) * STEPS
    return WordVectors(words.offsets, values.round().clamp(-127, 127).to(torch.int8).numpy())


@torch.enable_grad()
def feature_distillation_gradient(words: Words, token_vectors: Tensor) -> Tensor | float:
    if (stored := TEACHER_VECTORS.get(words.doc)) is None:
        return 0.0
    _, own, theirs = numpy.intersect1d(words.offsets, stored.offsets, return_indices=True)
    if len(own) < FEWEST_WORDS:
        return 0.0
    vectors = token_vectors.detach().requires_grad_()
    student = _standardised(vectors[words.tokens[own]])
    teacher = torch.as_tensor(stored.values[theirs], device=vectors.device) / STEPS
    sizes = (student.T @ student).norm() * (teacher.T @ teacher).norm()
    alignment = (student.T @ teacher).square().sum() / sizes.clamp(min=1)
    return torch.autograd.grad(-WEIGHT * len(own) * alignment, vectors)[0]


def _standardised(vectors: Tensor) -> Tensor:
    return (vectors - vectors.mean(0)) * (vectors.var(0, correction=0) + 1e-8).rsqrt()

"""Feature distillation: a loss that gives a student's token vectors the geometry of a teacher's.

The loss is linear centred kernel alignment (Kornblith et al. 2019), which no rotation of either set
of vectors changes. It has no weights of its own, and the two encoders may differ in width.
"""

import numpy
import torch
from torch import Tensor

from ...doc.teacher_layers import TEACHER_VECTORS, WordVectors
from ...doc.words import Words

WEIGHT = 0.5  # for each word, against the heads' losses
STEPS = 24  # one standard deviation is stored as this int8 value
MIN_WORDS = 16


def teacher_vectors(words: Words, token_vectors: Tensor) -> WordVectors:
    """Prepare a teacher's vectors, of shape (tokens, width), for storage on the Doc.

    Each channel is standardised, or a few large ones would dominate the loss.
    Returns the words' offsets, and int8 values of shape (words, width).
    """
    values = _standardised(token_vectors.cpu()[words.tokens]) * STEPS
    return WordVectors(words.offsets, values.round().clamp(-127, 127).to(torch.int8).numpy())


@torch.enable_grad()
def feature_distillation_gradient(words: Words, token_vectors: Tensor) -> Tensor | float:
    """Return the loss's gradient for a student's vectors. Both have shape (tokens, width).

    Words are matched by character offset. The result is 0.0 if the Doc has no teacher's vectors, or
    has them for too few of its words.
    """
    if (stored := TEACHER_VECTORS.get(words.doc)) is None:
        return 0.0
    _, shared, rows = numpy.intersect1d(words.offsets, stored.offsets, return_indices=True)
    if len(shared) < MIN_WORDS:
        return 0.0
    vectors = token_vectors.detach().requires_grad_()
    student = _standardised(vectors[words.tokens[shared]])
    teacher = torch.as_tensor(stored.values[rows], device=vectors.device) / STEPS
    norms = (student.T @ student).norm() * (teacher.T @ teacher).norm()
    alignment = (student.T @ teacher).square().sum() / norms.clamp(min=1)
    return torch.autograd.grad(-WEIGHT * len(shared) * alignment, vectors)[0]


def _standardised(vectors: Tensor) -> Tensor:
    """Give each channel of `vectors`, of shape (words, width), mean 0 and variance 1."""
    return (vectors - vectors.mean(0)) * (vectors.var(0, correction=0) + 1e-8).rsqrt()

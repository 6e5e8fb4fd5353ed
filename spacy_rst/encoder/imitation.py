"""A teacher's token vectors, and a loss that gives a student's the same geometry.

The loss is linear centred kernel alignment (Kornblith et al. 2019). It has no weights of its own,
and the two encoders may differ in width.
"""

from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from ..record import Layer, pack_array, unpack_array
from ..words import Indices, Words

WEIGHT = 0.5  # for each word, against the heads' losses
STEPS = 24  # of a stored value, in one standard deviation
FEWEST_WORDS = 16


class WordVectors(NamedTuple):
    offsets: Indices  # of each word's first character
    values: numpy.ndarray

    @classmethod
    def of(cls, words: Words, token_vectors: Tensor) -> "WordVectors":
        """Standardised, or a few large channels would be all that there is to imitate."""
        values = _standardised(token_vectors.cpu()[words.tokens]) * STEPS
        return cls(words.offsets, values.round().clamp(-127, 127).to(torch.int8).numpy())


TEACHER_VECTORS: Layer[WordVectors] = Layer(
    "teacher_vectors",
    pack=lambda vectors: list(map(pack_array, vectors)),
    unpack=lambda stored: WordVectors(*map(unpack_array, stored)),
)


@torch.enable_grad()
def imitation_gradient(words: Words, token_vectors: Tensor) -> Tensor | float:
    if (taught := TEACHER_VECTORS.get(words.doc)) is None:
        return 0.0
    _, own, theirs = numpy.intersect1d(words.offsets, taught.offsets, return_indices=True)
    if len(own) < FEWEST_WORDS:
        return 0.0
    vectors = token_vectors.detach().requires_grad_()
    student = _standardised(vectors[words.tokens[own]])
    teacher = torch.as_tensor(taught.values[theirs], device=vectors.device) / STEPS
    sizes = (student.T @ student).norm() * (teacher.T @ teacher).norm()
    alignment = (student.T @ teacher).square().sum() / sizes.clamp(min=1)
    return torch.autograd.grad(-WEIGHT * len(own) * alignment, vectors)[0]


def _standardised(vectors: Tensor) -> Tensor:
    return (vectors - vectors.mean(0)) * (vectors.var(0, correction=0) + 1e-8).rsqrt()

"""The layers that hold a teacher model's outputs on a silver document, for distillation."""

from typing import NamedTuple

import numpy

from .annotations import EDUS, TREE
from .record import Layer, pack_array, unpack_array
from .words import Indices


class TeacherProbabilities(NamedTuple):
    """The teacher parser's distribution over actions in each state that it visited.

    foci: the `Focus` of each state, of shape (states, 5). As stored, each EDU is given by its
        character offset instead of its number.
    probabilities: of shape (states, 1 + labels), for a shift and then for each label.
    labels: the names of those labels.
    """

    foci: Indices
    probabilities: numpy.ndarray
    labels: list[str]

    def with_edu_numbers(self, offsets: Indices) -> "TeacherProbabilities":
        """Return a copy whose foci hold EDU numbers in place of character offsets.

        A state is dropped if the text of one of its subtrees has been removed from the Doc.

        offsets: the character offset of each of the Doc's present EDUs, then of the text's end.
        """
        foci = numpy.searchsorted(offsets, self.foci)
        s2_start, s1_start, front, _, s1_nucleus = foci.T
        kept = (s2_start < s1_start) & (s1_start < front) & (s1_nucleus < front)
        return TeacherProbabilities(foci[kept], self.probabilities[kept], self.labels)


TEACHER_PROBABILITIES: Layer[TeacherProbabilities] = Layer(
    "advice",  # the name that stored silver corpora have
    stands_on=(EDUS, TREE),
    pack=lambda teacher: [*map(pack_array, (teacher.foci, teacher.probabilities)), teacher.labels],
    unpack=lambda stored: TeacherProbabilities(
        unpack_array(stored[0]), unpack_array(stored[1]), stored[2]
    ),
)


class WordVectors(NamedTuple):
    """The teacher encoder's vector for each word.

    offsets: the offset of each word's first character, of shape (words,).
    values: the vectors, of shape (words, width).
    """

    offsets: Indices
    values: numpy.ndarray


TEACHER_VECTORS: Layer[WordVectors] = Layer(
    "teacher_vectors",
    pack=lambda vectors: list(map(pack_array, vectors)),
    unpack=lambda stored: WordVectors(*map(unpack_array, stored)),
)

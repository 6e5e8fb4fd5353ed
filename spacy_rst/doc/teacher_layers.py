"""What a teacher model leaves on a silver document, for distillation."""

from typing import NamedTuple

import numpy

from .annotations import EDUS, TREE
from .record import Layer, pack_array, unpack_array
from .words import Indices


class TeacherProbabilities(NamedTuple):
    foci: Indices  # with the character offset of each EDU for its number
    probabilities: numpy.ndarray  # a row a focus: of shift, then of each label
    labels: list[str]

    def counted_in(self, offsets: Indices) -> "TeacherProbabilities":
        """With EDU numbers again. A state is dropped if the text of a subtree is gone."""
        foci = numpy.searchsorted(offsets, self.foci)
        s2_start, s1_start, front, _, s1_nucleus = foci.T
        kept = (s2_start < s1_start) & (s1_start < front) & (s1_nucleus < front)
        return TeacherProbabilities(foci[kept], self.probabilities[kept], self.labels)


TEACHER_PROBABILITIES: Layer[TeacherProbabilities] = Layer(
    "advice",
    stands_on=(EDUS, TREE),
    pack=lambda teacher: [
        pack_array(teacher.foci),
        pack_array(teacher.probabilities),
        teacher.labels,
    ],
    unpack=lambda stored: TeacherProbabilities(
        unpack_array(stored[0]), unpack_array(stored[1]), stored[2]
    ),
)


class WordVectors(NamedTuple):
    offsets: Indices  # of each word's first character
    values: numpy.ndarray


TEACHER_VECTORS: Layer[WordVectors] = Layer(
    "teacher_vectors",
    pack=lambda vectors: list(map(pack_array, vectors)),
    unpack=lambda stored: WordVectors(*map(unpack_array, stored)),
)

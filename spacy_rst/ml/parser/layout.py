"""Where EDUs stand in their sentences and paragraphs, and the features that say so."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy
from spacy.tokens import Doc

from ...doc.reading import Reading
from ...doc.words import Flags, Indices, Words

SENTENCE, PARAGRAPH, DOCUMENT = range(3)
PAPER_FEATURES = 28
ABSENT = 2  # the value of a paper feature that looks at an empty queue
LENGTH_FEATURES = 28
LENGTH_BOUNDS = numpy.array([1, 2, 3, 4, 6, 9, 14, 22, 35, 60, 120, 300])
QUEUE_FEATURES = [6, 7, 8, 15, 16, 17, 22, 23, 26, 27]


@dataclass(frozen=True)
class Units:
    """A document as the parser's input."""

    words: Words
    edges: Indices  # the first word of each EDU, then the number of words
    opens: Flags  # (edges, 3): whether a sentence, a paragraph and the document start there

    @classmethod
    def of(cls, words: Words, edu_starts: Indices, sentence_starts: Flags) -> "Units":
        edges = numpy.append(edu_starts, len(words))
        opens = numpy.zeros((len(edges), 3), bool)
        opens[:-1, PARAGRAPH] = words.paragraph_starts[edu_starts]
        opens[:-1, SENTENCE] = sentence_starts[edu_starts] | opens[:-1, PARAGRAPH]
        opens[[0, -1]] = True
        reading = Reading.of(words)
        read_edges = numpy.searchsorted(reading.places, edges)
        if numpy.diff(read_edges).all():  # a user's EDU may hold nothing but markup
            words, edges = reading.words, read_edges
        return cls(words, edges, opens)

    @property
    def doc(self) -> Doc:
        return self.words.doc

    def __len__(self) -> int:
        return len(self.edges) - 1


class Layout:
    """A batch of documents end to end: a row for each EDU, and one more after each document.

    The methods take `foci`, a `Focus` a row, with `offsets[document]` added to its EDU numbers.
    """

    def __init__(self, documents: Sequence[Units]) -> None:
        self.sizes = [len(units) for units in documents]
        self.offsets = numpy.cumsum([0, *(size + 1 for size in self.sizes)])
        self.opens = numpy.concatenate([units.opens for units in documents])
        rows = numpy.arange(len(self.opens))
        self.is_end = numpy.isin(rows, self.offsets[1:] - 1)
        # The start and end of the sentence, paragraph and document around each row.
        self.starts = numpy.maximum.accumulate(numpy.where(self.opens, rows[:, None], 0))
        later = numpy.where(self.opens, rows[:, None], len(rows))
        later = numpy.roll(numpy.minimum.accumulate(later[::-1])[::-1], -1, axis=0)
        self.ends = numpy.where(self.is_end[:, None], rows[:, None], later)
        opened = numpy.cumsum(self.opens[:, :DOCUMENT], axis=0) - self.opens[:, :DOCUMENT]
        words = numpy.concatenate([units.edges for units in documents])
        self._totals = numpy.column_stack([rows, opened, words])

    def paper_features(self, foci: Indices) -> Indices:
        """The 28 features of Guz et al., after Wang et al. (2017): 0, 1 or ABSENT.

        For S2, S1 and Q1: does it begin (9) or end (9) a sentence, a paragraph, the document, and
        is it within one sentence or paragraph (6)? Are S2 + S1 and S1 + Q1 within one (4)?
        """
        no_queue = self.is_end[foci[:, 2]]
        starts = foci[:, :3]
        ends = numpy.column_stack([foci[:, 1:3], foci[:, 2] + ~no_queue])
        limits = self.ends[starts, :DOCUMENT]
        groups = (
            self.opens[starts],
            self.opens[ends],
            ends[:, :, None] <= limits,
            ends[:, 1:, None] <= limits[:, :2],
        )
        features = numpy.hstack([group.reshape(len(foci), -1) for group in groups]).astype(int)
        features[numpy.flatnonzero(no_queue)[:, None], QUEUE_FEATURES] = ABSENT
        return features

    def length_features(self, foci: Indices) -> Indices:
        """Bucketed lengths in EDUs, sentences, paragraphs and words of seven stretches.

        They are S2 and S1, what precedes them in the paragraph and document, and what follows
        them in the sentence, paragraph and document.
        """
        first, front = foci[:, 0], foci[:, 2]
        starts = numpy.hstack([self.starts[first, PARAGRAPH:], foci[:, [0, 1, 2, 2, 2]]])
        ends = numpy.hstack([foci[:, [0, 0, 1, 2]], self.ends[front]])
        lengths = (self._totals[ends] - self._totals[starts]).reshape(len(foci), -1)
        return numpy.searchsorted(LENGTH_BOUNDS, lengths, side="right")

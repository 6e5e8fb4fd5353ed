"""The positions of EDUs in their sentences and paragraphs, and the features made from them."""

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
QUEUE_FEATURES = [6, 7, 8, 15, 16, 17, 22, 23, 26, 27]  # the paper features that look at Q1


@dataclass(frozen=True)
class Units:
    """A document as the parser's input: its words, divided into EDUs. Its length counts EDUs.

    edges: each EDU's first word and then the number of words, of shape (EDUs + 1,).
    opens: flags of shape (EDUs + 1, 3), for whether a sentence, a paragraph and the document start
        at each edge. All three are set at the last edge.
    """

    words: Words
    edges: Indices
    opens: Flags

    @classmethod
    def of(cls, words: Words, edu_starts: Indices, sentence_starts: Flags) -> "Units":
        """Divide the words into EDUs, and leave out markup unless that would empty an EDU.

        edu_starts: each EDU's first word, of shape (EDUs,).
        sentence_starts: flags of shape (words,).
        """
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
        """The Doc that the words belong to."""
        return self.words.doc

    def __len__(self) -> int:
        return len(self.edges) - 1


class Layout:
    """A batch of documents laid end to end, with a row for each EDU and one after each document.

    The methods take `foci`, of shape (foci, 5). Each row is a `Focus` to whose EDU numbers its
    document's offset has been added. The attributes are:

    sizes: each document's number of EDUs.
    offsets: each document's first row and then the number of rows, of shape (documents + 1,).
    opens: the documents' `Units.opens`, of shape (rows, 3).
    is_end: flags of shape (rows,), for the rows that stand for an empty queue.
    starts, ends: the rows at which the sentence, paragraph and document around each row start and
        end, of shape (rows, 3).
    """

    def __init__(self, documents: Sequence[Units]) -> None:
        self.sizes = [len(units) for units in documents]
        self.offsets = numpy.cumsum([0, *(size + 1 for size in self.sizes)])
        self.opens = numpy.concatenate([units.opens for units in documents])
        rows = numpy.arange(len(self.opens))
        self.is_end = numpy.isin(rows, self.offsets[1:] - 1)
        self.starts = numpy.maximum.accumulate(numpy.where(self.opens, rows[:, None], 0))
        later = numpy.where(self.opens, rows[:, None], len(rows))
        later = numpy.roll(numpy.minimum.accumulate(later[::-1])[::-1], -1, axis=0)
        self.ends = numpy.where(self.is_end[:, None], rows[:, None], later)
        opened = numpy.cumsum(self.opens[:, :DOCUMENT], axis=0) - self.opens[:, :DOCUMENT]
        words = numpy.concatenate([units.edges for units in documents])
        self._totals = numpy.column_stack([rows, opened, words])

    def paper_features(self, foci: Indices) -> Indices:
        """Return the structural features of Guz, Huber and Carenini (2020), of shape (foci, 28).

        They follow Wang et al. (2017), and each is 0, 1 or ABSENT. The columns tell whether:

        0-8: S2, S1 and Q1 each begin a sentence, a paragraph and the document.
        9-17: they each end those three.
        18-23: they each lie within one sentence and within one paragraph.
        24-27: S2 with S1, and S1 with Q1, lie within one sentence and within one paragraph.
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
        """Return bucketed lengths of seven stretches of the document, of shape (foci, 28).

        Two stretches lead up to S2, from the start of its paragraph and of the document. Two are S2
        and S1. Three run from Q1 to the end of its sentence, its paragraph and the document. Each
        is measured in EDUs, sentences, paragraphs and words.
        """
        first, front = foci[:, 0], foci[:, 2]
        starts = numpy.hstack([self.starts[first, PARAGRAPH:], foci[:, [0, 1, 2, 2, 2]]])
        ends = numpy.hstack([foci[:, [0, 0, 1, 2]], self.ends[front]])
        lengths = (self._totals[ends] - self._totals[starts]).reshape(len(foci), -1)
        return numpy.searchsorted(LENGTH_BOUNDS, lengths, side="right")

"""What sets the three taggers apart: their labels, their gold, and what they write on the Doc."""

from itertools import pairwise
from typing import Protocol

import numpy
from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ..annotations import CONNECTIVES, EDUS, set_connectives, set_edus
from ..reading import Reading
from ..training.gold import gold_connectives, gold_edu_starts, gold_sentence_starts
from ..words import Indices, Words, write_sentence_starts

OUTSIDE, BEGIN, INSIDE = range(3)  # for sentences and EDUs, BEGIN marks a start


class Task(Protocol):
    """Labels are integers, one a word."""

    name: str
    label_count: int

    def gold(self, words: Words, reference: Doc) -> Indices | None: ...

    def is_preset(self, doc: Doc) -> bool: ...

    def annotate(self, words: Words, labels: Indices, *, overwrite: bool) -> None: ...


class Sentences:
    name = "sentences"
    label_count = 2

    def gold(self, words: Words, reference: Doc) -> Indices | None:
        starts = gold_sentence_starts(words, reference)
        return None if starts is None else starts.astype(int)

    def is_preset(self, doc: Doc) -> bool:
        return doc.has_annotation("SENT_START", require_complete=True)

    def annotate(self, words: Words, labels: Indices, *, overwrite: bool) -> None:
        doc = words.doc
        if not len(doc) or doc.has_annotation("DEP"):  # a syntax tree fixes its sentence
            return
        starts = numpy.full(len(doc), -1)
        is_start = Reading.of(words).around_markup(labels == BEGIN) | words.paragraph_starts
        starts[words.tokens[1:][is_start[1:]]] = starts[0] = 1  # leading space joins the first
        preset = doc.to_array(SENT_START).astype(int)
        if not overwrite:
            starts = numpy.where(preset == 0, starts, preset)
        write_sentence_starts(doc, starts)


class Edus:
    name = "EDUs"
    label_count = 2

    def __init__(self, *, split_sentences: bool = True) -> None:
        self.split_sentences = split_sentences  # whether every sentence must start an EDU

    def gold(self, words: Words, reference: Doc) -> Indices | None:
        starts = gold_edu_starts(words, reference)
        return None if starts is None else starts.astype(int)

    def is_preset(self, doc: Doc) -> bool:
        return EDUS.get(doc) is not None

    def annotate(self, words: Words, labels: Indices, *, overwrite: bool) -> None:
        if overwrite or not self.is_preset(words.doc):
            is_start = (labels == BEGIN) | words.paragraph_starts
            if self.split_sentences:
                is_start |= words.sentence_starts()
            is_start = Reading.of(words).around_markup(is_start)
            edges = [*numpy.flatnonzero(is_start).tolist(), len(words)]
            set_edus(words.doc, [words.span(*extent) for extent in pairwise(edges)])


class Connectives:
    name = "connectives"
    label_count = 3

    def gold(self, words: Words, reference: Doc) -> Indices | None:
        extents = gold_connectives(words, reference)
        if extents is None:
            return None
        labels = numpy.full(len(words), OUTSIDE)
        for first, end in extents:
            labels[first:end] = INSIDE
            labels[first] = BEGIN
        return labels

    def is_preset(self, doc: Doc) -> bool:
        return CONNECTIVES.get(doc) is not None

    def annotate(self, words: Words, labels: Indices, *, overwrite: bool) -> None:
        if not overwrite and self.is_preset(words.doc):
            return
        reading = Reading.of(words)
        labels, opens = reading.gather(labels), reading.words.paragraph_starts
        extents: list[list[int]] = []
        for word in numpy.flatnonzero(labels != OUTSIDE).tolist():
            follows = extents and extents[-1][1] == word and not opens[word]
            if follows and labels[word] == INSIDE:
                extents[-1][1] += 1
            else:
                extents.append([word, word + 1])
        spans = [words.span(reading.places[first], reading.ends[end - 1]) for first, end in extents]
        set_connectives(words.doc, spans)


TASKS: dict[str, Task] = {
    "ensemble_sentencer": Sentences(),
    "edu_segmenter": Edus(),
    "connective_tagger": Connectives(),
}

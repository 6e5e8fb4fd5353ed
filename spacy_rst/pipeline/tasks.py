"""The three tagging tasks: their labels, their gold data, and what they write on the Doc."""

import re
from itertools import pairwise
from typing import Protocol

import numpy
from numpy.typing import NDArray
from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ..doc.annotations import CONNECTIVES, EDUS, set_connectives, set_edus
from ..doc.reading import Reading
from ..doc.words import Flags, Indices, Words, write_sentence_starts
from ..text.languages import IDEOGRAPHIC, SYLLABIC
from .boundaries import repair_starts
from .connective_lexicon import phrases_around
from .gold import gold_connectives, gold_edu_starts, gold_sentence_starts

OUTSIDE, BEGIN, INSIDE = range(3)  # sentences and EDUs use only OUTSIDE and BEGIN
# A phrase of the lexicon is a connective if one of its words has this probability of being in one.
LISTED_PHRASE_THRESHOLD = 0.1
# Without punctuation a sentence's start is seldom certain, so this probability is enough there. It
# gave the best F1 on GUM's dev set as dictation.
DICTATION_THRESHOLD = 0.25
SHORTEST_DICTATION = 20  # words. A shorter paragraph without punctuation may be a title or an item.
DICTATED_WORD = re.compile(rf"(?![{IDEOGRAPHIC}{SYLLABIC}])[\w'’-]+")
UNSPACED_LETTER = re.compile(rf"(?=\w)[{IDEOGRAPHIC}{SYLLABIC}]")


class Task(Protocol):
    """What a `Tagger` predicts. Labels are arrays with one integer for each word.

    name: what messages call the annotations.
    label_count: the number of different labels.
    """

    name: str
    label_count: int

    def gold(self, words: Words, reference: Doc) -> Indices | None:
        """Return the reference's labels aligned to `words`, or None if it lacks the annotations."""

    def is_preset(self, doc: Doc) -> bool:
        """Tell whether the Doc already has this task's annotations."""

    def decode(self, words: Words, probabilities: NDArray[numpy.float32]) -> Indices:
        """Choose each word's label, given probabilities of shape (words, labels)."""
        return probabilities.argmax(axis=1)

    def annotate(self, words: Words, labels: Indices, *, overwrite: bool) -> None:
        """Write the labels to `words.doc`. Without `overwrite`, what it has is kept."""


class Sentences(Task):
    """Sentence segmentation: BEGIN marks the first word of a sentence."""

    name = "sentences"
    label_count = 2

    def gold(self, words: Words, reference: Doc) -> Indices | None:
        """Return BEGIN where a gold sentence starts, or None if the reference has no sentences."""
        starts = gold_sentence_starts(words, reference)
        return None if starts is None else starts.astype(int)

    def is_preset(self, doc: Doc) -> bool:
        """Tell whether it is known for every token whether it starts a sentence."""
        return doc.has_annotation("SENT_START", require_complete=True)

    def decode(self, words: Words, probabilities: NDArray[numpy.float32]) -> Indices:
        """Choose the starts, more readily in a long paragraph that has no punctuation.

        probabilities: of shape (words, 2).
        """
        labels = probabilities.argmax(axis=1)
        edges = sorted({0, *numpy.flatnonzero(words.paragraph_starts).tolist(), len(words)})
        for first, end in pairwise(edges):
            texts = words.texts[first : end - 1]  # a transcript may end in one stop
            if end - first >= SHORTEST_DICTATION and all(map(DICTATED_WORD.fullmatch, texts)):
                labels[first:end] = probabilities[first:end, BEGIN] >= DICTATION_THRESHOLD
        return labels

    def annotate(self, words: Words, labels: Indices, *, overwrite: bool) -> None:
        """Set the sentence starts, with one at every paragraph. A parsed Doc is left alone.

        Without `overwrite`, only the tokens whose value is unknown are set.
        """
        doc = words.doc
        if not len(doc) or doc.has_annotation("DEP"):  # a dependency parse fixes the sentences
            return
        starts = numpy.full(len(doc), -1)
        is_start = _unit_starts(words, labels, words.paragraph_starts) | words.paragraph_starts
        starts[words.tokens[1:][is_start[1:]]] = starts[0] = 1  # leading space joins the first
        preset = doc.to_array(SENT_START).astype(int)
        if not overwrite:
            starts = numpy.where(preset == 0, starts, preset)
        write_sentence_starts(doc, starts)


class Edus(Task):
    """EDU segmentation: BEGIN marks the first word of an EDU.

    split_sentences: whether every sentence must start an EDU, as every paragraph does.
    """

    name = "EDUs"
    label_count = 2

    def __init__(self, *, split_sentences: bool = True) -> None:
        self.split_sentences = split_sentences

    def gold(self, words: Words, reference: Doc) -> Indices | None:
        """Return BEGIN where a gold EDU starts, or None if the reference has no EDUs."""
        starts = gold_edu_starts(words, reference)
        return None if starts is None else starts.astype(int)

    def is_preset(self, doc: Doc) -> bool:
        """Tell whether the Doc's EDUs have been set."""
        return EDUS.get(doc) is not None

    def annotate(self, words: Words, labels: Indices, *, overwrite: bool) -> None:
        """Set `doc._.edus`, unless they are set and `overwrite` is off."""
        if overwrite or not self.is_preset(words.doc):
            is_fixed = words.paragraph_starts | (words.sentence_starts() & self.split_sentences)
            is_start = _unit_starts(words, labels, is_fixed)
            edges = [*numpy.flatnonzero(is_start).tolist(), len(words)]
            set_edus(words.doc, [words.span(*extent) for extent in pairwise(edges)])


class Connectives(Task):
    """Connective detection, with BIO labels."""

    name = "connectives"
    label_count = 3

    def gold(self, words: Words, reference: Doc) -> Indices | None:
        """Return the BIO labels of the gold connectives, or None if they are not annotated."""
        extents = gold_connectives(words, reference)
        if extents is None:
            return None
        labels = numpy.full(len(words), OUTSIDE)
        for first, end in extents:
            labels[first:end] = INSIDE
            labels[first] = BEGIN
        return labels

    def is_preset(self, doc: Doc) -> bool:
        """Tell whether the Doc's connectives have been set, even to an empty list."""
        return CONNECTIVES.get(doc) is not None

    def decode(self, words: Words, probabilities: NDArray[numpy.float32]) -> Indices:
        """Choose the labels so that each connective has all its words and characters, as one span.

        A likely word is extended to the phrase of the lexicon that it stands in; the leftmost and
        then longest phrase wins. In a script without spaces, marked characters that touch are one
        connective, unless they belong to two listed phrases.
        probabilities: of shape (words, 3).
        """
        labels = probabilities.argmax(axis=1)
        for word in numpy.flatnonzero((labels == BEGIN) & ~words.space_before).tolist():
            is_unspaced = all(map(UNSPACED_LETTER.match, words.texts[word - 1 : word + 1]))
            if is_unspaced and labels[word - 1] != OUTSIDE:
                labels[word] = INSIDE
        likely = numpy.flatnonzero(1 - probabilities[:, OUTSIDE] >= LISTED_PHRASE_THRESHOLD)
        phrases = {span for word in likely.tolist() for span in phrases_around(words.texts, word)}
        reached = 0
        for first, end in sorted(phrases, key=lambda extent: (extent[0], -extent[1])):
            if first >= reached and not words.paragraph_starts[first + 1 : end].any():
                labels[first], labels[first + 1 : end], reached = BEGIN, INSIDE, end
                # The phrase ends here, so a character that the tagger ran on into is left out.
                while end < len(words) and labels[end] == INSIDE:
                    if not UNSPACED_LETTER.match(words.texts[end]):
                        break
                    labels[end], end = OUTSIDE, end + 1
        return labels

    def annotate(self, words: Words, labels: Indices, *, overwrite: bool) -> None:
        """Set `doc._.connectives`, unless they are set and `overwrite` is off.

        A connective may run across markup, but not across the start of a paragraph.
        """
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


def _unit_starts(words: Words, labels: Indices, is_fixed: Flags) -> Flags:
    """Return a flag for each word that starts a sentence or EDU, after `repair_starts`.

    A start moves back over opening markup, and one inside other markup or code is dropped.
    """
    reading, starts = Reading.of(words), numpy.zeros(len(words), bool)
    read = reading.gather(labels == BEGIN), reading.gather(is_fixed)
    starts[reading.firsts] = repair_starts(reading.words, *read)
    return starts


TASKS: dict[str, Task] = {
    "ensemble_sentencer": Sentences(),
    "edu_segmenter": Edus(),
    "connective_tagger": Connectives(),
}

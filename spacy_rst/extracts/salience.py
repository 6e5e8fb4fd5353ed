"""Choose a summary's sentences by how likely their words are to appear in a summary."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from math import log, log1p
from typing import NamedTuple

from spacy.tokens import Span

from ..tree.centrality import centralities
from ..tree.node import Node
from .logistic import predict, read_weights
from .sentences import prose_flags, sentence_starts, words_of


class WordFeatures(NamedTuple):
    """The features of a word in a text, which suit any language. All counts are logarithms.

    bias: always 1.
    sentences_with_it: how many sentences have the word.
    sentences_before_it: how many sentences come before its first use.
    satellites_above_it: how many satellites lie above the most central sentence that has it.
    letters: its length.
    sentences_in_all: how many sentences the text has.
    """

    bias: float
    sentences_with_it: float
    sentences_before_it: float
    satellites_above_it: float
    letters: float
    sentences_in_all: float


LONGEST_WORD = 12  # a word's length is capped here, so that a URL counts no more than a long word
REDUNDANCY_DECAY = 0.4  # multiplies a word's salience each time that the summary takes the word
SENTENCE_COST = 10  # tokens added to each sentence's length, so that fragments do not come first


class Sentence(NamedTuple):
    """A candidate for a summary.

    words: its distinct words, in lower case.
    satellites: how many satellites lie between the root and its most central EDU.
    """

    span: Span
    words: list[str]
    satellites: int


def sentences_of(root: Node) -> list[Sentence]:
    """Return the sentences of a tree's prose. Sentences that share an EDU count as one."""
    edus, centrality = root.edus, centralities(root)
    firsts = [index for index, starts in enumerate(sentence_starts(edus)) if starts]
    sentences = []
    for first, end in pairwise([*firsts, len(edus)]):
        span = root.span.doc[edus[first].start : edus[end - 1].end]
        sentences.append(Sentence(span, words_of(span), min(centrality[first:end]).satellites))
    is_prose = prose_flags(root.span.doc)
    return [sentence for sentence in sentences if is_prose[sentence.span.start]]


def word_features(sentences: list[Sentence]) -> dict[str, WordFeatures]:
    """Return the features of each distinct word in the sentences."""
    places = defaultdict(list)
    for index, sentence in enumerate(sentences):
        for word in sentence.words:
            places[word].append(index)
    return {
        word: WordFeatures(
            bias=1,
            sentences_with_it=log(len(indices)),
            sentences_before_it=log1p(indices[0]),
            satellites_above_it=log1p(min(sentences[index].satellites for index in indices)),
            letters=log(min(len(word), LONGEST_WORD)),
            sentences_in_all=log(len(sentences)),
        )
        for word, indices in places.items()
    }


def select_greedily(
    sentences: list[Sentence], budget: float, size: Callable[[Span], float]
) -> Iterator[Span]:
    """Yield sentences within a budget, each time the one that adds most salience for its length.

    A word's salience is its probability of being in a summary, and falls each time that the word is
    taken. Since scores only fall, they are updated lazily: a sentence that still leads once its
    score is updated is the best. A sentence whose `size` no longer fits is skipped.
    """
    weights = read_weights("summarizer.json", WordFeatures._fields)
    salience = predict(word_features(sentences), weights)

    def rank(index: int) -> tuple[float, int]:
        span, words, _ = sentences[index]
        return -sum(map(salience.__getitem__, words)) / (len(span) + SENTENCE_COST), index

    sizes = [size(sentence.span) for sentence in sentences]
    queue = sorted(map(rank, range(len(sentences))))
    while queue:
        _, index = heapq.heappop(queue)
        if sizes[index] > budget:
            continue
        # Put the sentence back if its score has fallen behind the next one's.
        if queue and (current := rank(index)) > queue[0]:
            heapq.heappush(queue, current)
            continue
        budget -= sizes[index]
        for word in sentences[index].words:
            salience[word] *= REDUNDANCY_DECAY
        yield sentences[index].span

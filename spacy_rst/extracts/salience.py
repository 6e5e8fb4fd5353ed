"""Choose a summary's sentences by how likely their words are to appear in a summary."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from math import log, log1p
from typing import NamedTuple

from spacy.tokens import Span

from .logistic import predict, read_weights
from .passages import Passage, Sentence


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
SENTENCE_COST = 10  # tokens added to each passage's length, so that fragments do not come first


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
            satellites_above_it=log1p(min(sentences[i].centrality.satellites for i in indices)),
            letters=log(min(len(word), LONGEST_WORD)),
            sentences_in_all=log(len(sentences)),
        )
        for word, indices in places.items()
    }


def select_greedily(
    sentences: list[Sentence], passages: list[Passage], budget: float, size: Callable[[Span], float]
) -> Iterator[Passage]:
    """Yield passages within a budget, each time the one that adds most salience for its length.

    A word's salience is its probability of being in a summary, and falls each time that the word is
    taken. Since scores only fall, they are updated lazily: a passage that still leads once its
    score is updated is the best. A passage whose `size` no longer fits is skipped.

    sentences: all those of the text, from which the salience is judged.
    """
    weights = read_weights("summarizer.json", WordFeatures._fields)
    salience = predict(word_features(sentences), weights)
    words = [list(dict.fromkeys(w for s in p.sentences for w in s.words)) for p in passages]
    lengths = [sum(map(len, passage.parts)) + SENTENCE_COST for passage in passages]
    sizes = [sum(map(size, passage.parts)) for passage in passages]

    def rank(index: int) -> tuple[float, int]:
        return -sum(map(salience.__getitem__, words[index])) / lengths[index], index

    queue = sorted(map(rank, range(len(passages))))
    while queue:
        _, index = heapq.heappop(queue)
        if sizes[index] > budget:
            continue
        # Put the passage back if its score has fallen behind the next one's.
        if queue and (current := rank(index)) > queue[0]:
            heapq.heappush(queue, current)
            continue
        budget -= sizes[index]
        for word in words[index]:
            salience[word] *= REDUNDANCY_DECAY
        yield passages[index]

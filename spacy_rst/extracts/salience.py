"""Sentences, and how likely each of their words is to be in a summary."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from math import log, log1p
from typing import NamedTuple

import numpy
from scipy.special import expit
from spacy.tokens import Span

from ..tree.centrality import standings
from ..tree.node import Node, leaves
from .sentences import prose_flags, sentence_starts, words_of


class Cues(NamedTuple):
    """What is known of a word in a text, in any language. The counts are logarithms."""

    bias: float
    sentences_with_it: float
    sentences_before_it: float
    satellites_above_it: float  # where it stands highest
    letters: float
    sentences_in_all: float


# A logistic regression on GUM train: `python benchmarks/summaries.py fit`.
WEIGHTS = Cues(-1.36, 1.1, -0.5, -0.31, 0.45, -0.34)
LONGEST_WORD = 12  # a URL is no weightier than a long word
REPEAT_WORTH = 0.4  # what is left of a word's worth each time that the summary has it
SENTENCE_COST = 10  # in tokens, beside its own: keeps fragments from coming first


class Sentence(NamedTuple):
    span: Span
    words: list[str]  # each once
    satellites: int  # above its most central EDU


def sentences_of(root: Node) -> list[Sentence]:
    """Those of its prose. Sentences that share an EDU count as one."""
    edus, standing = [leaf.span for leaf in leaves(root)], standings(root)
    firsts = [index for index, starts in enumerate(sentence_starts(edus)) if starts]
    found = []
    for first, end in pairwise([*firsts, len(edus)]):
        span = root.span.doc[edus[first].start : edus[end - 1].end]
        found.append(Sentence(span, words_of(span), min(standing[first:end]).satellites))
    is_prose = prose_flags(root.span.doc)
    return [sentence for sentence in found if is_prose[sentence.span.start]]


def word_cues(sentences: list[Sentence]) -> dict[str, Cues]:
    places = defaultdict(list)
    for index, sentence in enumerate(sentences):
        for word in sentence.words:
            places[word].append(index)
    return {
        word: Cues(
            bias=1,
            sentences_with_it=log(len(indices)),
            sentences_before_it=log1p(indices[0]),
            satellites_above_it=log1p(min(sentences[index].satellites for index in indices)),
            letters=log(min(len(word), LONGEST_WORD)),
            sentences_in_all=log(len(sentences)),
        )
        for word, indices in places.items()
    }


def best_first(
    sentences: list[Sentence], budget: float, size: Callable[[Span], float]
) -> Iterator[Span]:
    """Each is the one that adds most for its length, of those that still fit."""
    cues = word_cues(sentences)
    logits = numpy.reshape(list(cues.values()), (-1, len(WEIGHTS))) @ WEIGHTS
    worth = dict(zip(cues, expit(logits).tolist(), strict=True))

    def rank(index: int) -> tuple[float, int]:
        span, words, _ = sentences[index]
        return -sum(map(worth.__getitem__, words)) / (len(span) + SENTENCE_COST), index

    sizes = [size(sentence.span) for sentence in sentences]
    queue = sorted(map(rank, range(len(sentences))))
    while queue:
        _, index = heapq.heappop(queue)
        if sizes[index] > budget:
            continue
        # Worth only falls, so a sentence that still leads when it is judged anew is the best.
        if queue and (now := rank(index)) > queue[0]:
            heapq.heappush(queue, now)
            continue
        budget -= sizes[index]
        for word in sentences[index].words:
            worth[word] *= REPEAT_WORTH
        yield sentences[index].span

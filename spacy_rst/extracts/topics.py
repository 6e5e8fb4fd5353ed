"""Estimate how likely each paragraph is to start a section, where no heading says so."""

from collections import Counter
from itertools import pairwise
from math import hypot, log
from statistics import fmean
from typing import NamedTuple

from spacy.tokens import Span

from ..tree.node import Node
from .logistic import predict, read_weights
from .sentences import words_of


class BreakFeatures(NamedTuple):
    """The features of a paragraph break, which suit any language. Lengths are logarithms.

    bias: always 1.
    paragraph_before, paragraph_after: the lengths of the two paragraphs.
    cohesion: the lexical cohesion across this break, less the mean across the breaks beside it, as
        in TextTiling (Hearst 1997).
    subtree_before, subtree_after: the lengths of the two subtrees that meet at the break.
    smaller_subtree: the lesser of those two lengths.
    multinuclear: whether both subtrees are nuclei.
    """

    bias: float
    paragraph_before: float
    paragraph_after: float
    cohesion: float
    subtree_before: float
    subtree_after: float
    smaller_subtree: float
    multinuclear: float


MAX_LENGTH = 1000  # lengths are capped at this many tokens: the fit has seen few longer ones


def section_probabilities(root: Node, paragraphs: list[Span]) -> dict[int, float]:
    """Return each paragraph's probability of starting a section, by its first token's index.

    Only the paragraphs that `break_features` covers have one.
    """
    weights = read_weights("chunker.json", BreakFeatures._fields)
    return predict(break_features(root, paragraphs), weights)


def break_features(root: Node, paragraphs: list[Span]) -> dict[int, BreakFeatures]:
    """Return the features of each paragraph break at which two subtrees meet.

    The key is the index of the first token after the break.
    """
    pairs = (node.children for node in root.binarize().walk() if node.children)
    meeting = {right.span.start: (left, right) for left, right in pairs}
    cohesion, features = _cohesion(paragraphs), {}
    for index, (before, after) in enumerate(pairwise(paragraphs)):
        if after.start in meeting:
            left, right = meeting[after.start]
            beside = [cohesion[i] for i in (index - 1, index + 1) if 0 <= i < len(cohesion)]
            features[after.start] = BreakFeatures(
                bias=1,
                paragraph_before=_log_length(before),
                paragraph_after=_log_length(after),
                cohesion=cohesion[index] - fmean(beside) if beside else 0,
                subtree_before=_log_length(left.span),
                subtree_after=_log_length(right.span),
                smaller_subtree=min(_log_length(left.span), _log_length(right.span)),
                multinuclear=left.role == right.role,
            )
    return features


def _cohesion(paragraphs: list[Span]) -> list[float]:
    """Return the cosine similarity of each two neighbouring paragraphs.

    Only words that several paragraphs share count, each weighted by inverse document frequency.
    """
    vocabularies = list(map(words_of, paragraphs))
    counts = Counter(word for words in vocabularies for word in words)
    weight = {word: log((len(paragraphs) + 1) / n) for word, n in counts.items() if n > 1}
    vectors = [{word: weight[word] for word in words if word in weight} for words in vocabularies]
    return [
        sum(value**2 for word, value in a.items() if word in b)
        / (hypot(*a.values()) * hypot(*b.values()) or 1)
        for a, b in pairwise(vectors)
    ]


def _log_length(span: Span) -> float:
    return log(min(len(span), MAX_LENGTH))

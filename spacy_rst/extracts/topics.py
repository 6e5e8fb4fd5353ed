"""How likely each paragraph is to start a section, in a text that does not say."""

from collections import Counter
from itertools import pairwise
from math import hypot, log
from statistics import fmean
from typing import NamedTuple

import numpy
from scipy.special import expit
from spacy.tokens import Span

from ..tree.node import Node
from .sentences import words_of


class Cues(NamedTuple):
    """What is known of a paragraph break, in any language. Lengths are logarithms."""

    bias: float
    paragraph_before: float
    paragraph_after: float
    cohesion: float  # across this break, less that across the breaks beside it (Hearst 1997)
    subtree_before: float
    subtree_after: float
    smaller_subtree: float
    multinuclear: float


# A logistic regression on texts whose headings were removed: `python benchmarks/chunks.py fit`.
WEIGHTS = Cues(-4.6, 0.38, 0.25, -3.06, -0.72, 0.22, 0.61, 0.25)
LONGEST = 1000  # tokens; the fit has seen little that is longer


def section_probabilities(root: Node, paragraphs: list[Span]) -> dict[int, float]:
    """By the paragraph's first token."""
    cues = break_cues(root, paragraphs)
    logits = numpy.reshape(list(cues.values()), (-1, len(WEIGHTS))) @ WEIGHTS
    return dict(zip(cues, expit(logits).tolist(), strict=True))


def break_cues(root: Node, paragraphs: list[Span]) -> dict[int, Cues]:
    """For each break at which two subtrees meet."""
    pairs = (node.children for node in root.binarize().walk() if node.children)
    meeting = {right.span.start: (left, right) for left, right in pairs}
    cohesion, cues = _cohesion(paragraphs), {}
    for index, (before, after) in enumerate(pairwise(paragraphs)):
        if after.start in meeting:
            left, right = meeting[after.start]
            beside = [cohesion[i] for i in (index - 1, index + 1) if 0 <= i < len(cohesion)]
            cues[after.start] = Cues(
                bias=1,
                paragraph_before=_length(before),
                paragraph_after=_length(after),
                cohesion=cohesion[index] - fmean(beside) if beside else 0,
                subtree_before=_length(left.span),
                subtree_after=_length(right.span),
                smaller_subtree=min(_length(left.span), _length(right.span)),
                multinuclear=left.role == right.role,
            )
    return cues


def _cohesion(paragraphs: list[Span]) -> list[float]:
    """The cosine of each two neighbours, over the words that recur. Rare words weigh more."""
    vocabularies = list(map(words_of, paragraphs))
    counts = Counter(word for words in vocabularies for word in words)
    weight = {word: log((len(paragraphs) + 1) / n) for word, n in counts.items() if n > 1}
    vectors = [{word: weight[word] for word in words if word in weight} for words in vocabularies]
    return [
        sum(value**2 for word, value in a.items() if word in b)
        / (hypot(*a.values()) * hypot(*b.values()) or 1)
        for a, b in pairwise(vectors)
    ]


def _length(span: Span) -> float:
    return log(min(len(span), LONGEST))

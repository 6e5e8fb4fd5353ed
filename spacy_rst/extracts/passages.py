"""The passages that a summary takes whole or not at all: a sentence, or a lead-in with its list."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy
from spacy.tokens import Span

from ..text.lead_ins import marker_at, resumes
from ..tree.centrality import Centrality, centralities
from ..tree.node import Node
from .prose import Prose
from .sentences import has_full_stop, sentence_starts, words_of


class Sentence(NamedTuple):
    """A candidate for a summary.

    parts: its runs of prose. There are several if a comment or struck text interrupts it.
    words: its distinct words, in lower case.
    wording: its text without markup, case, a list marker or a full stop. Repetitions share it.
    centrality: that of its most central EDU.
    """

    span: Span
    parts: list[Span]
    words: list[str]
    wording: str
    centrality: Centrality


class Passage(NamedTuple):
    """A sentence by itself, or the sentences of a lead-in and its list."""

    sentences: list[Sentence]
    is_list: bool = False

    @property
    def parts(self) -> list[Span]:
        """The Spans that a summary gives for it."""
        return [part for sentence in self.sentences for part in sentence.parts]


def sentences_of(root: Node, prose: Prose | None = None) -> list[Sentence]:
    """Return the sentences of a tree's prose. Sentences that share an EDU count as one."""
    edus, ranks, prose = root.edus, centralities(root), prose or Prose(root.span.doc)
    firsts = [index for index, starts in enumerate(sentence_starts(edus)) if starts]
    sentences = []
    for first, end in pairwise([*firsts, len(edus)]):
        span = root.span.doc[edus[first].start : edus[end - 1].end]
        if parts := prose.parts(span):
            words = list(dict.fromkeys(word for part in parts for word in words_of(part)))
            text = prose.text(parts)
            wording = text.removeprefix(marker_at(text, 0)).lstrip().rstrip(" .!。").casefold()
            sentences.append(Sentence(span, parts, words, wording, min(ranks[first:end])))
    return sentences


def resumed_sentences(
    prose: Prose, blocks: list[Span], lists: list[tuple[Span, list[Span]]]
) -> Iterator[tuple[Span, list[Span]]]:
    """Yield the blocks whose sentence goes on after a list or a formula, each with where it does.

    "If the tenant: (a) …, (b) …, the lease ends." is such a sentence. The pairs have the form of
    `lists`, for `passages_of`.
    """
    list_ends, before = {items[-1].end for _, items in lists}, None
    for previous, block in pairwise(blocks):
        is_formula = previous.label_.startswith("formula")
        before = before if is_formula else previous
        if before and (is_formula or before.end in list_ends) and "paragraph" in block.label_:
            ending, text = prose.text([before]), prose.text([block])
            is_open = is_formula and not has_full_stop(before)
            if resumes(ending, text) or (is_open and text[:1].islower()):
                yield before, [block[:1]]


def passages_of(
    sentences: Iterable[Sentence], lists: list[tuple[Span, list[Span]]]
) -> list[Passage]:
    """Group sentences into passages. Of equal sentences outside the lists, only the first is kept.

    lists: each lead-in with its items. The lead-in's last sentence goes with them, and a list
        within another belongs to the outer one.
    """
    # For each token, the number of the list that it belongs to, or else 0.
    numbers = numpy.zeros(max((items[-1].end for _, items in lists), default=0), int)
    for number, (lead_in, items) in enumerate(sorted(lists, key=lambda pair: pair[0].end), 1):
        numbers[lead_in.end - 1 : items[-1].end] = numbers[lead_in.end - 1] or number
    listed: dict[int, list[Sentence]] = defaultdict(list)
    alone: dict[str, Sentence] = {}
    for sentence in sentences:
        if number := numbers[sentence.span.start : sentence.span.end].max(initial=0):
            listed[number].append(sentence)
        else:
            alone.setdefault(sentence.wording, sentence)
    return [
        *(Passage([sentence]) for sentence in alone.values()),
        *(Passage(group, is_list=True) for group in listed.values()),
    ]

"""Aligning gold annotations to the pipeline's own tokenisation.

Each function takes the `Words` of the predicted Doc and the `reference` Doc, and returns None if
the reference lacks the annotation. The two are aligned by counting non-space characters, and a gold
start inside a word moves to the word's start. If the counts differ, RstError is raised.
"""

import numpy
from spacy.tokens import Doc

from ..doc.annotations import CONNECTIVES, EDUS, get_connectives, get_edus, get_tree
from ..doc.words import Flags, Indices, Words
from ..errors import RstError
from ..tree.flat import from_flat, to_flat
from ..tree.node import Node


def gold_sentence_starts(words: Words, reference: Doc) -> Flags | None:
    """Return a flag for each word that tells whether a gold sentence starts there."""
    if not len(words) or not reference.has_annotation("SENT_START"):
        return None
    gold = Words.of(reference)
    return _flags(words, _align_starts(words, gold, numpy.flatnonzero(gold.sentence_starts())))


def gold_edu_starts(words: Words, reference: Doc) -> Flags | None:
    """Return a flag for each word that tells whether a gold EDU starts there."""
    starts = _edu_starts(words, reference)
    return None if starts is None else _flags(words, starts)


def gold_connectives(words: Words, reference: Doc) -> Indices | None:
    """Return each gold connective's first word and the one after its last, of shape (n, 2)."""
    if CONNECTIVES.get(reference) is None:
        return None
    gold = Words.of(reference)
    firsts, ends = gold.extents(get_connectives(reference)).T
    aligned_ends = numpy.searchsorted(words.non_space_offsets(), gold.non_space_offsets()[ends])
    return numpy.column_stack([_align_starts(words, gold, firsts), aligned_ends])


def gold_tree(words: Words, reference: Doc) -> Node | None:
    """Return the gold tree over the predicted Doc, without any EDU that is left with no word.

    That happens where two gold EDUs start within one predicted word.
    """
    tree, starts = get_tree(reference), _edu_starts(words, reference)
    if tree is None or starts is None:
        return None
    extents = zip(starts.tolist(), [*starts[1:].tolist(), len(words)], strict=True)
    return from_flat(to_flat(tree), [words.span(a, b) if a < b else None for a, b in extents])


def _edu_starts(words: Words, reference: Doc) -> Indices | None:
    if not EDUS.get(reference):
        return None
    gold = Words.of(reference)
    return _align_starts(words, gold, gold.extents(get_edus(reference))[:, 0])


def _align_starts(words: Words, gold: Words, gold_starts: Indices) -> Indices:
    """Return the index in `words` of the word in which each of the given gold words starts."""
    offsets, gold_offsets = words.non_space_offsets(), gold.non_space_offsets()
    if offsets[-1] != gold_offsets[-1]:
        raise RstError(
            f"The gold document {gold.doc[:8].text!r} has another text than the Doc it is paired "
            "with. The two may differ in whitespace and tokens only."
        )
    return numpy.searchsorted(offsets, gold_offsets[gold_starts], side="right") - 1


def _flags(words: Words, starts: Indices) -> Flags:
    flags = numpy.zeros(len(words), bool)
    flags[0] = flags[starts] = True
    return flags

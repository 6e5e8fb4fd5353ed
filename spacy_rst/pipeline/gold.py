"""Gold annotations moved onto the pipeline's own words.

They are aligned by non-space character, and a boundary inside a word moves to the word's start.
Each function returns None where the reference does not have the annotation.
"""

from collections.abc import Iterable

import numpy
from spacy.tokens import Doc
from spacy.training import Example

from ..doc.annotations import (
    CONNECTIVES,
    EDUS,
    INVENTORY,
    INVENTORY_ALIAS,
    get_connectives,
    get_edus,
    get_meta,
    get_tree,
)
from ..doc.words import Flags, Indices, Words
from ..errors import RstError
from ..tree.flat import from_flat, to_flat
from ..tree.node import Node


def gold_sentence_starts(words: Words, reference: Doc) -> Flags | None:
    if not len(words) or not reference.has_annotation("SENT_START"):
        return None
    gold = Words.of(reference)
    return _flags(words, _moved(words, gold, numpy.flatnonzero(gold.sentence_starts())))


def gold_edu_starts(words: Words, reference: Doc) -> Flags | None:
    starts = _edu_starts(words, reference)
    return None if starts is None else _flags(words, starts)


def gold_connectives(words: Words, reference: Doc) -> Indices | None:
    """A row a connective: its first word, and the word after its last."""
    if CONNECTIVES.get(reference) is None:
        return None
    gold = Words.of(reference)
    firsts, ends = gold.extents(get_connectives(reference)).T
    moved_ends = numpy.searchsorted(words.solid_offsets(), gold.solid_offsets()[ends])
    return numpy.column_stack([_moved(words, gold, firsts), moved_ends])


def gold_tree(words: Words, reference: Doc) -> Node | None:
    """An EDU that lies inside one word is left out."""
    tree, starts = get_tree(reference), _edu_starts(words, reference)
    if tree is None or starts is None:
        return None
    extents = zip(starts.tolist(), [*starts[1:].tolist(), len(words)], strict=True)
    return from_flat(to_flat(tree), [words.span(a, b) if a < b else None for a, b in extents])


def one_of_each(examples: Iterable[Example]) -> list[Example]:
    """A sample that shows a network every inventory."""
    return list({INVENTORY.get(e.predicted): e for e in examples if len(e.predicted)}.values())


def aliases_in(examples: Iterable[Example]) -> list[str]:
    """Return the names of the treebanks that share the default inventory."""
    return sorted({name for e in examples if (name := INVENTORY_ALIAS.get(e.reference))})


def teaches_trees_only(reference: Doc) -> bool:
    """MEGA-DT's sentences and EDUs come from older tools, and its text is lower-cased."""
    return bool(get_meta(reference).get("trees_only"))


def _edu_starts(words: Words, reference: Doc) -> Indices | None:
    if not EDUS.get(reference):
        return None
    gold = Words.of(reference)
    return _moved(words, gold, gold.extents(get_edus(reference))[:, 0])


def _moved(words: Words, gold: Words, gold_starts: Indices) -> Indices:
    offsets, gold_offsets = words.solid_offsets(), gold.solid_offsets()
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

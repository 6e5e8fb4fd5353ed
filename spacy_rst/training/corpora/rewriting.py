"""A training document with its text edited, and its annotations moved along."""

from collections.abc import Sequence
from itertools import pairwise

import numpy
from spacy.language import Language
from spacy.tokens import Doc

from ...doc.annotations import (
    CONNECTIVES,
    EDUS,
    INVENTORY,
    INVENTORY_ALIAS,
    LANGUAGE,
    META,
    RELATIONS,
    TREE,
    get_connectives,
    get_edus,
    get_tree,
)
from ...doc.blocks import BLOCKS, PARAGRAPHS
from ...doc.teacher_layers import TEACHER_PROBABILITIES, TEACHER_VECTORS, WordVectors
from ...doc.words import Indices
from ...formats.treebanks.segments import tokenized
from ...text.structure import Edit
from ...tree.flat import from_flat, to_flat


def rewritten(doc: Doc, edits: Sequence[Edit], nlp: Language) -> Doc:
    """`edits` are in order and do not overlap. An EDU whose text is gone leaves the tree.

    A Doc with no EDUs, or with blocks of its own, stays as it is.
    """
    if not (edits and (edus := get_edus(doc))) or BLOCKS.get(doc):
        return doc
    old, text = doc.text, ""
    places = numpy.zeros(len(old) + 1, int)  # of each character, or of what was put before it
    is_kept, done = numpy.ones(len(old), bool), 0
    for start, end, reading in [*edits, Edit(len(old), len(old))]:
        places[done + 1 : start + 1] = len(text) + 1 + numpy.arange(start - done)
        text += old[done:start]
        places[start + 1 : end + 1] = len(text) + len(reading)
        text += reading
        is_kept[start:end], done = False, end
    solid = numpy.flatnonzero([not character.isspace() for character in text])

    def moved(starts: list[int] | Indices) -> Indices:
        """Onto the next character that is no space."""
        return numpy.append(solid, len(text))[numpy.searchsorted(solid, places[starts])]

    starts = [*moved([edu.start_char for edu in edus]).tolist(), len(text)]
    extents = [(a, a + len(text[a:b].rstrip())) for a, b in pairwise(starts)]
    edges = [edge for a, b in extents if a < b for edge in (a, b)]
    whole = (c for c in get_connectives(doc) if is_kept[c.start_char : c.end_char].all())
    own_places = places[1:] - 1  # of each kept character, past a marker that was put before it
    connectives = [
        int(edge) for c in whole for edge in (own_places[c.start_char], places[c.end_char])
    ]
    sentences = [s.start_char for s in doc.sents] if doc.has_annotation("SENT_START") else []
    sentences = sorted({*moved(sentences).tolist()} - {len(text)})
    result = tokenized(text, nlp, edges + connectives, sentences)
    for layer in (META, RELATIONS, INVENTORY, INVENTORY_ALIAS, LANGUAGE, PARAGRAPHS):
        layer.copy(doc, result)
    EDUS.set(result, edges)
    CONNECTIVES.set(result, None if CONNECTIVES.get(doc) is None else connectives)
    if tree := get_tree(doc):
        spans = iter(get_edus(result))
        root = from_flat(to_flat(tree), [next(spans) if a < b else None for a, b in extents])
        TREE.set(result, to_flat(root) if root else None)
    if teacher := TEACHER_PROBABILITIES.get(doc):
        TEACHER_PROBABILITIES.set(result, teacher._replace(foci=moved(teacher.foci)))
    if vectors := TEACHER_VECTORS.get(doc):
        kept = is_kept[vectors.offsets]
        offsets = own_places[vectors.offsets[kept]]
        TEACHER_VECTORS.set(result, WordVectors(offsets, vectors.values[kept]))
    return result

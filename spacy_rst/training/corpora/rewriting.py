"""Editing a training document's text, and moving its annotations along."""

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
    set_senses,
)
from ...doc.blocks import BLOCKS, PARAGRAPHS
from ...doc.teacher_layers import TEACHER_PROBABILITIES, TEACHER_VECTORS, WordVectors
from ...doc.words import Indices
from ...formats.treebanks.segments import tokenized
from ...text.structure import Edit
from ...tree.flat import from_flat, to_flat


def rewritten(doc: Doc, edits: Sequence[Edit], nlp: Language) -> Doc:
    """Return a new Doc with the edits applied, tokenised by `nlp`.

    An EDU whose text is gone leaves the tree, and a connective that lost a character is dropped.
    The Doc itself is returned if there are no edits, if it has no EDUs, or if its blocks were set
    explicitly.

    edits: in the order of the text, and without overlaps.
    """
    if not (edits and (edus := get_edus(doc))) or BLOCKS.get(doc):
        return doc
    old, text = doc.text, ""
    # The new offset of each old character, or of what was inserted before it.
    places = numpy.zeros(len(old) + 1, int)
    is_kept, done = numpy.ones(len(old), bool), 0
    for start, end, replacement in [*edits, Edit(len(old), len(old))]:
        places[done + 1 : start + 1] = len(text) + 1 + numpy.arange(start - done)
        text += old[done:start]
        places[start + 1 : end + 1] = len(text) + len(replacement)
        text += replacement
        is_kept[start:end], done = False, end
    non_space = numpy.flatnonzero([not character.isspace() for character in text])

    def moved(starts: list[int] | Indices) -> Indices:
        """Map old offsets to new ones, each at the next character that is not a space."""
        return numpy.append(non_space, len(text))[numpy.searchsorted(non_space, places[starts])]

    starts = [*moved([edu.start_char for edu in edus]).tolist(), len(text)]
    extents = [(a, a + len(text[a:b].rstrip())) for a, b in pairwise(starts)]
    edges = [edge for a, b in extents if a < b for edge in (a, b)]
    intact = [c for c in get_connectives(doc) if is_kept[c.start_char : c.end_char].all()]
    exact = places[1:] - 1  # the new offset of each kept character itself, past any insertion
    connectives = [int(at) for c in intact for at in (exact[c.start_char], places[c.end_char])]
    sentences = [s.start_char for s in doc.sents] if doc.has_annotation("SENT_START") else []
    sentences = sorted({*moved(sentences).tolist()} - {len(text)})
    result = tokenized(text, nlp, edges + connectives, sentences)
    copy_document_layers(doc, result)
    EDUS.set(result, edges)
    CONNECTIVES.set(result, None if CONNECTIVES.get(doc) is None else connectives)
    set_senses(result, [connective.label_ for connective in intact])
    if tree := get_tree(doc):
        spans = iter(get_edus(result))
        root = from_flat(to_flat(tree), [next(spans) if a < b else None for a, b in extents])
        TREE.set(result, to_flat(root) if root else None)
    if teacher := TEACHER_PROBABILITIES.get(doc):
        TEACHER_PROBABILITIES.set(result, teacher._replace(foci=moved(teacher.foci)))
    if vectors := TEACHER_VECTORS.get(doc):
        kept = is_kept[vectors.offsets]
        offsets = exact[vectors.offsets[kept]]
        TEACHER_VECTORS.set(result, WordVectors(offsets, vectors.values[kept]))
    return result


def copy_document_layers(source: Doc, target: Doc) -> None:
    """Copy the layers that describe a whole document, and so hold for any spelling of its text."""
    for layer in (META, RELATIONS, INVENTORY, INVENTORY_ALIAS, LANGUAGE, PARAGRAPHS):
        layer.copy(source, target)

"""Reducing a tree over EDUs to a tree over sentences."""

from dataclasses import replace
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..doc.arguments import root_of
from ..errors import RstError
from ..tree.centrality import centralities
from ..tree.flat import from_flat, to_flat
from ..tree.node import Node, indexed
from .sentences import sentence_starts


def sentence_tree(source: Doc | Node) -> Node | None:
    """Return the tree of a Doc or Node with sentences as its leaves. The Doc is not changed.

    A sentence that is not a subtree takes the place of its most central EDU. Sentences that share
    an EDU share a leaf, and no leaf runs on from one block into the next.

    Returns None for a blank Doc.
    Raises RstError if the Doc has no tree or no sentence boundaries.
    """
    root = root_of(source)
    if root is None:
        return None
    doc = root.span.doc
    if not doc.has_annotation("SENT_START"):
        raise RstError(
            "This Doc has no sentences. Run a component that finds them, such as spaCy's "
            '"sentencizer", on it first.'
        )
    edus = root.edus
    firsts = [index for index, starts in enumerate(sentence_starts(edus)) if starts]
    centrality = centralities(root)
    kept: list[Span | None] = [None] * len(edus)
    for first, end in pairwise([*firsts, len(edus)]):
        kept[min(centrality[first:end]).position] = doc[edus[first].start : edus[end - 1].end]
    pruned = from_flat(to_flat(root), kept)
    return pruned and indexed(replace(pruned, role=root.role, relation=root.relation))

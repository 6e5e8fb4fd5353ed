"""Reducing a tree over EDUs to a tree over sentences."""

from dataclasses import replace
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..errors import RstError
from .arguments import root_of
from .centrality import centralities
from .flat import from_flat, to_flat
from .node import Node, leaves


def sentence_tree(source: Doc | Node) -> Node | None:
    """Return the tree of a Doc or Node with sentences as its leaves. The Doc is not changed.

    A sentence that is not a subtree takes the place of its most central EDU. Sentences that share
    an EDU share a leaf.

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
    edus = [leaf.span for leaf in leaves(root)]
    starts = [index + 1 for index, pair in enumerate(pairwise(edus)) if starts_sentence(*pair)]
    centrality = centralities(root)
    kept: list[Span | None] = [None] * len(edus)
    for first, end in pairwise([0, *starts, len(edus)]):
        kept[min(centrality[first:end]).position] = doc[edus[first].start : edus[end - 1].end]
    pruned = from_flat(to_flat(root), kept)
    return pruned and replace(pruned, role=root.role, relation=root.relation)


def starts_sentence(left: Span, right: Span) -> bool:
    """Tell whether a sentence starts at the EDU `right`, or in the whitespace after `left`."""
    return any(token.is_sent_start for token in left.doc[left.end : right.start + 1])

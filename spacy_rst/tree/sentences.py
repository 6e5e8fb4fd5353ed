"""The tree with sentences as leaves."""

from dataclasses import replace
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..errors import RstError
from .arguments import root_of
from .centrality import standings
from .flat import from_flat, to_flat
from .node import Node, leaves


def sentence_tree(source: Doc | Node) -> Node | None:
    """The tree above the sentences; None for a blank Doc. The Doc is not changed.

    A sentence that is not a subtree stands where its most central EDU stood. Sentences that
    share an EDU share a leaf.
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
    standing = standings(root)
    kept: list[Span | None] = [None] * len(edus)
    for first, end in pairwise([0, *starts, len(edus)]):
        kept[min(standing[first:end]).position] = doc[edus[first].start : edus[end - 1].end]
    pruned = from_flat(to_flat(root), kept)
    return pruned and replace(pruned, role=root.role, relation=root.relation)


def starts_sentence(left: Span, right: Span) -> bool:
    """A sentence may start on the whitespace between two EDUs."""
    return any(token.is_sent_start for token in left.doc[left.end : right.start + 1])

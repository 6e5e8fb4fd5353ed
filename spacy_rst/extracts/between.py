"""Finding the relation between any two spans of a Doc."""

from typing import NamedTuple

from spacy.tokens import Span

from ..doc.arguments import root_of
from ..errors import RstError
from ..tree.centrality import centralities
from ..tree.node import Node, label_of


class Relation(NamedTuple):
    """The relation that holds between two spans.

    name: the relation's name.
    nuclearity: "NS", "SN" or "NN", for the roles of `first` and `second`.
    first, second: the sibling nodes that hold the two spans, in the order in which the spans were
        given.
    """

    name: str | None
    nuclearity: str
    first: Node
    second: Node


def relation_between(first: Span, second: Span) -> Relation | None:
    """Return the relation between two spans of a parsed Doc.

    Each span stands for the most central EDU that it overlaps. The relation is the one at the
    lowest node of the binarised tree that has one of these EDUs on each side.

    Returns None if both spans stand for the same EDU.
    Raises RstError if the spans overlap, hold no text or belong to different Docs, or if the Doc
    has no tree.
    """
    if not (isinstance(first, Span) and isinstance(second, Span) and first.doc is second.doc):
        raise RstError("Expected two Spans of one Doc, such as doc[0:3] or a node's `span`.")
    if not (first.text.strip() and second.text.strip()):
        raise RstError("A span that holds no text has no relations.")
    if first.start < second.end and second.start < first.end:
        raise RstError("The two spans overlap. Only separate spans have a relation between them.")
    root = root_of(first.doc)
    assert root is not None
    starts = [_central_edu(span, root).start for span in (first, second)]
    node = root if all(len(node.children) <= 2 for node in root.walk()) else root.binarize()
    while node.children:
        left, right = node.children
        one, other = (left if start < left.span.end else right for start in starts)
        if one is not other:
            return Relation(label_of(node), (one.role[0] + other.role[0]).upper(), one, other)
        node = one
    return None


def _central_edu(span: Span, root: Node) -> Span:
    edus = root.edus
    by_centrality = (edus[centrality.position] for centrality in sorted(centralities(root)))
    return next(edu for edu in by_centrality if edu.start < span.end and span.start < edu.end)

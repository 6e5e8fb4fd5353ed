"""Deriving discourse marker (`dm`) signals from a Doc's connectives and its tree."""

from spacy.tokens import Doc

from ...tree.markers import marked_nodes
from ...tree.node import Node, inner_nodes
from ..annotations import TREE, get_connectives, get_tree
from .nodes import Signal, extent_of

DM = "dm"  # the type and subtype of a discourse marker


def connective_signals(doc: Doc, root: Node | None = None) -> list[Signal]:
    """Return a `dm` signal for each connective that marks a relation of the tree, in text order.

    root: a tree over the whole Doc, to use in place of the Doc's own.
    """
    root, connectives = root or get_tree(doc), get_connectives(doc)
    pairs = zip(connectives, marked_nodes(root, connectives), strict=True) if root else ()
    return [Signal(DM, DM, (connective,), node) for connective, node in pairs if node]


def predicted_signals(doc: Doc) -> list[Signal]:
    """Return the `connective_signals` of those relations that a parser predicted.

    These are told by their scores, so a gold tree gets no signals that its file lacks.
    """
    tree = TREE.get(doc)
    if tree is None or all(score is None for score in tree["scores"]):
        return []
    scored = (node for node in inner_nodes(get_tree(doc)) if node.score is not None)
    predicted = {extent_of(child) for node in scored for child in node.children}
    return [s for s in connective_signals(doc) if s.node and extent_of(s.node) in predicted]

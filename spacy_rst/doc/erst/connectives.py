"""The `dm` signals that follow from a Doc's connectives."""

from spacy.tokens import Doc

from ...tree.markers import marked_nodes
from ..annotations import TREE, get_connectives, get_tree
from .nodes import Nodes, Signal

DM = "dm"  # the type and subtype of a discourse marker


def connective_signals(doc: Doc) -> list[Signal]:
    """A `dm` signal for each connective that marks a relation of the tree, in text order."""
    root, connectives = get_tree(doc), get_connectives(doc)
    pairs = zip(connectives, marked_nodes(root, connectives), strict=True) if root else ()
    return [Signal(DM, DM, (connective,), node) for connective, node in pairs if node]


def predicted_signals(doc: Doc) -> list[Signal]:
    """Only a parser gives scores, so a gold tree gets no signals that its file lacks."""
    tree = TREE.get(doc)
    if tree is None or all(score is None for score in tree["scores"]):
        return []
    nodes = Nodes(doc)
    predicted = {
        nodes.extent(child)
        for node in nodes.in_order
        if node.score is not None
        for child in node.children
    }
    return [signal for signal in connective_signals(doc) if nodes.extent(signal.node) in predicted]

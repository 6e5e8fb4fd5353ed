"""Deriving discourse marker (`dm`) signals from a Doc's connectives and its tree, and back."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ...tree.markers import marked_nodes
from ...tree.node import Node, inner_nodes
from ..annotations import TREE, get_connectives, get_tree
from .nodes import Signal, extent_of

DM = "dm"  # the type and subtype of a discourse marker
MARKERS = (DM, "orphan")  # an orphan is the discourse marker of a secondary edge


def marked_connectives(signals: Iterable[Signal]) -> list[Span] | None:
    """Return each run of words of the discourse markers among the signals, in text order.

    A file counts tokens between spaces, so the punctuation around a run is left out. Without any
    such word the result is None, since signals of other types say nothing about connectives.
    """
    runs = (run for signal in signals if signal.type in MARKERS for run in signal.tokens)
    return filter_spans([_without_punctuation(run) for run in runs if run.text.strip()]) or None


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


def _without_punctuation(run: Span) -> Span:
    """Return a Span from its first word to its last. One without words, such as "&", stays."""
    words = [token.i for token in run if any(map(str.isalnum, token.text))]
    return run.doc[words[0] : words[-1] + 1] if words else run

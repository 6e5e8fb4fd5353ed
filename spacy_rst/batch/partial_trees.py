"""What `parse` does around the model when it starts from a partial tree, or ends with one."""

from collections.abc import Iterator
from contextlib import contextmanager

from spacy.tokens import Doc

from ..doc.annotations import CONNECTIVES, get_connectives, get_tree, set_connectives, set_tree
from ..doc.erst import (
    SECONDARY_EDGES,
    SIGNALS,
    extent_of,
    get_signals,
    marked_connectives,
    set_signals,
)
from ..tree.node import inner_nodes
from ..tree.partial import is_finished, is_open, without_doubts


@contextmanager
def finding_markers(doc: Doc) -> Iterator[None]:
    """Let the tagger find the markers of the relations that are added to a tree in this block.

    That is needed if the Doc's connectives are only those of its signals, since an unattached node
    has none. Afterwards they are those of its signals again.
    """
    marked = marked_connectives(get_signals(doc)) if SIGNALS.get(doc) else None
    is_lacking = marked == get_connectives(doc) and not is_finished(get_tree(doc))
    if is_lacking:
        CONNECTIVES.set(doc, None)
    yield
    if is_lacking:
        set_connectives(doc, marked_connectives(get_signals(doc)))


@contextmanager
def undoing_doubts(doc: Doc, min_score: float) -> Iterator[None]:
    """After this block, undo the nodes of the Doc's tree that score under `min_score`.

    The markers that were predicted for their relations go with them. The Doc has no tree if only
    bare EDUs are left.
    """
    given = len(SIGNALS.get(doc) or ())  # the parser adds its signals after these
    yield
    if not (root := get_tree(doc)):
        return
    if (rest := without_doubts(root, min_score)) == root:
        return
    closed = [node for node in inner_nodes(rest) if not is_open(node)]
    attached = {extent_of(child) for node in closed for child in node.children}
    predicted = get_signals(doc)[given:]
    set_signals(
        doc,
        get_signals(doc)[:given]
        + [s for s in predicted if s.node and extent_of(s.node) in attached],
    )
    signals, edges = SIGNALS.get(doc), SECONDARY_EDGES.get(doc)
    if closed or signals or edges:
        set_tree(doc, rest)
        SECONDARY_EDGES.set(doc, edges)
        SIGNALS.set(doc, signals)
    else:
        set_tree(doc, None)

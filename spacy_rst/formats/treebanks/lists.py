"""Merging the nested pairs of a predicted list into one group of nuclei, for annotators."""

from spacy.tokens import Doc

from ...doc.blocks import get_blocks
from ...doc.erst import extent_of, get_secondary_edges
from ...tree.node import Node, chained_children


def predicted_links(doc: Doc, root: Node) -> list[Node]:
    """Return, in pre-order, the nodes that a binary parser had to build inside its lists.

    Nesting that means something is not among them: that of nodes without a score, which are an
    annotator's, of a list that is one whole block, of a sublist, and of a secondary edge's ends.
    """
    pairs = [
        (node, child)
        for node in root.walk()
        if node.score is not None
        for child in chained_children(node)
        if child.score is not None
    ]
    if not pairs:
        return []
    blocks = get_blocks(doc)
    labels = {block.start: block.label_ for block in blocks}
    meant = {(block.start_char, block.end_char) for block in blocks}
    meant |= {extent_of(end) for edge in get_secondary_edges(doc) for end in edge[:2]}

    def is_sublist(node: Node, child: Node) -> bool:
        starts = (part.span.start for part in (*node.children, *child.children))
        return len({labels[start] for start in starts if start in labels}) > 1

    return [c for node, c in pairs if extent_of(c) not in meant and not is_sublist(node, c)]

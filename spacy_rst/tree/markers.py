"""Which relation of a tree each connective marks."""

from bisect import bisect_right
from collections.abc import Sequence

from spacy.tokens import Span

from .node import UNATTACHED, Node, leaves


def marked_nodes(root: Node, connectives: Sequence[Span]) -> list[Node | None]:
    """For each connective, the satellite or further nucleus that carries its relation."""
    nearest: dict[int, Node | None] = {id(root): None}
    for node in root.walk():
        first = next((child for child in node.children if child.role == "nucleus"), None)
        for child in node.children:
            carries = child is not first and child.relation not in (UNATTACHED, "same-unit")
            nearest[id(child)] = child if carries else nearest[id(node)]
    edus = leaves(root)
    starts = [edu.span.start for edu in edus]
    return [nearest[id(edus[bisect_right(starts, span.start) - 1])] for span in connectives]

"""Conversion of a tree to dependencies between its EDUs (Li, Wang, Cao and Li 2014)."""

from typing import NamedTuple

from spacy.tokens import Doc

from ..tree.node import Node, fold, separate_roots
from .arguments import root_of

ROOT = "ROOT"


class Dependency(NamedTuple):
    """One EDU and its head, as in a line of GUM's .rsd files.

    id: the EDU's number, from 1.
    text: the EDU's text.
    head: the id of the EDU it depends on; 0 for a root.
    relation: how it attaches to its head; "ROOT" for a root.
    multinuclear: whether it is a further nucleus beside its head, and not a satellite.
    order: 0 if it attaches to the bare head, 1 if to the node above that, and so on.
    """

    id: int
    text: str
    head: int = 0
    relation: str = ROOT
    multinuclear: bool = False
    order: int = 0


def dependencies(source: Doc | Node) -> list[Dependency]:
    """Return the tree of a Doc or Node as a Dependency for each EDU, in text order.

    The head of a node is the head of its first nucleus, and the heads of its other children depend
    on that EDU. Each unattached tree has a root of its own. A blank Doc gives an empty list.

    Raises RstError if a Doc has text but no tree.
    """
    root = root_of(source)
    rows: list[Dependency] = []

    def attach(node: Node, heads: list[tuple[int, int]]) -> tuple[int, int]:
        """Link the children's heads to the node's. Each is an EDU id and a height above it."""
        if not node.children:
            rows.append(Dependency(len(rows) + 1, node.span.text))
            return len(rows), 0
        head, height = heads[[child.role for child in node.children].index("nucleus")]
        for child, (edu, _) in zip(node.children, heads, strict=True):
            if edu != head:
                link = head, child.relation or "", child.role == "nucleus", height
                rows[edu - 1] = Dependency(edu, rows[edu - 1].text, *link)
        return head, height + 1

    for tree in separate_roots(root) if root else ():
        fold(tree, attach)
    return rows

"""Partial trees, in which some parts are still unattached.

Parts that lie side by side are the "unattached" nuclei of the root. A part that lies inside another
subtree is an "unattached" satellite of a neighbour, which is called its anchor. The node above the
two has the anchor's role and relation, so every head and label of the subtree stays as it was.

An anchor that is the only member of a multinuclear group has that group's relation in place of
"span". Its loose part is the group's missing member.
"""

from dataclasses import replace

from .node import SPAN, UNATTACHED, Node, Role, fold, join, nuclei_of


def is_open(node: Node) -> bool:
    """Tell whether a node only holds together parts that are not yet attached to each other."""
    return any(child.relation == UNATTACHED for child in node.children)


def anchor_of(node: Node) -> Node:
    """Return the node without the loose parts that lie beside it, which is most often itself."""
    while is_open(node) and len(nuclei := nuclei_of(node)) == 1 and not awaited_relation(node):
        node = nuclei[0]
    return node


def awaited_relation(node: Node) -> str | None:
    """Return the relation of a multinuclear group that has one member and a loose part."""
    if is_open(node) and len(nuclei := nuclei_of(node)) == 1:
        return None if nuclei[0].relation in (SPAN, UNATTACHED) else nuclei[0].relation
    return None


def with_groups_completed(root: Node) -> Node:
    """Return a tree in which each multinuclear group of one member has taken in its loose part."""

    def completed(node: Node, children: list[Node]) -> Node:
        if relation := awaited_relation(node):
            children = [replace(child, role="nucleus", relation=relation) for child in children]
        return replace(node, children=tuple(children))

    return fold(root, completed)


def is_finished(root: Node | None) -> bool:
    """Tell whether there is a tree, and nothing in it is unattached."""
    return root is not None and not any(map(is_open, root.walk()))


def without_doubts(root: Node, min_score: float) -> Node:
    """Undo each node that scores under `min_score`, and the scored nodes above it.

    Their parts are left unattached. Nodes without a score are an annotator's, and always stay.
    """

    def parts_of(node: Node, below: list[list[Node]]) -> list[Node]:
        if not node.children:
            return [node]
        is_broken = any(len(parts) > 1 for parts in below)
        if node.score is not None and (is_broken or node.score < min_score):
            largest, *_ = sorted(below, key=len, reverse=True)  # reused, to take n log n time
            largest += [part for parts in below if parts is not largest for part in parts]
            return largest
        return [replace(node, children=tuple(map(_anchored, node.children, below)))]

    parts = fold(root, parts_of)
    loose = [replace(part, role="nucleus", relation=UNATTACHED) for part in _in_order(parts)]
    return join(loose) if parts[1:] else parts[0]


def _anchored(node: Node, parts: list[Node]) -> Node:
    """Return what is left of a node: the part with its head, and the others loose beside that."""
    if len(parts) == 1:
        return parts[0]
    head = node.head.start

    def labelled(part: Node) -> Node:
        role: Role = "nucleus" if part.span.start <= head < part.span.end else "satellite"
        return replace(part, role=role, relation=SPAN if role == "nucleus" else UNATTACHED)

    return join([*map(labelled, _in_order(parts))], node.role, node.relation)


def _in_order(nodes: list[Node]) -> list[Node]:
    return sorted(nodes, key=lambda node: node.span.start)

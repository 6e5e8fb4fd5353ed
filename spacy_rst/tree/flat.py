"""A tree as flat lists in pre-order, which any serialiser can hold however deep the tree is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

from spacy.tokens import Span

from .node import SPAN, Node, Role, join

ROLES: dict[str, Role] = {"N": "nucleus", "S": "satellite", "R": "root"}


class FlatTree(TypedDict):
    """A tree without its text. Each field has an entry for each node, in pre-order.

    arities: the number of children. The nodes with none are the document's EDUs, in order.
    roles: a letter for each node, which is N (nucleus), S (satellite) or R (root).
    relations, scores: as in Node.
    """

    arities: list[int]
    roles: str
    relations: list[str | None]
    scores: list[float | None]


def to_flat(root: Node) -> FlatTree:
    """Return the flat form of a tree. Its top node becomes a root, with no relation."""
    nodes = list(root.walk())
    return {
        "arities": [len(node.children) for node in nodes],
        "roles": "R" + "".join(node.role[0].upper() for node in nodes[1:]),
        "relations": [None, *(node.relation for node in nodes[1:])],
        "scores": [None if node.score is None else float(node.score) for node in nodes],
    }


def from_flat(tree: FlatTree, edus: Sequence[Span | None]) -> Node | None:
    """Build the Nodes of a flat tree.

    edus: a Span for each leaf, or None to prune that leaf. A node left with one child is replaced
        by it, and a node left with only satellites makes the first its nucleus.
    Returns the root, or None if every leaf was pruned.
    """
    remaining = list(edus)
    built: list[Node | None] = []
    columns = tree["arities"], tree["roles"], tree["relations"], tree["scores"]
    for arity, letter, relation, score in reversed(list(zip(*columns, strict=True))):
        role = ROLES[letter]
        if not arity:
            edu = remaining.pop()
            built.append(None if edu is None else Node(edu, (), role, relation, score))
            continue
        children = [child for _ in range(arity) if (child := built.pop()) is not None]
        if len(children) < 2:
            built.append(replace(children[0], role=role, relation=relation) if children else None)
            continue
        if all(child.role == "satellite" for child in children):
            children[0] = replace(children[0], role="nucleus", relation=SPAN)
        built.append(join(children, role, relation, score))
    return built[0]

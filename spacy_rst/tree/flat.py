"""A tree as flat pre-order lists, which any serialiser can hold at any depth."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict

from spacy.tokens import Span

from .node import SPAN, Node, Role, join

ROLES: dict[str, Role] = {"N": "nucleus", "S": "satellite", "R": "root"}


class FlatTree(TypedDict):
    """One entry a node. The leaves (arity 0) are the document's EDUs in order."""

    arities: list[int]
    roles: str
    relations: list[str | None]
    scores: list[float | None]


def to_flat(root: Node) -> FlatTree:
    """A subtree becomes a tree of its own: its top loses its role and relation."""
    nodes = list(root.walk())
    return {
        "arities": [len(node.children) for node in nodes],
        "roles": "R" + "".join(node.role[0].upper() for node in nodes[1:]),
        "relations": [None, *(node.relation for node in nodes[1:])],
        "scores": [None if node.score is None else float(node.score) for node in nodes],
    }


def from_flat(tree: FlatTree, edus: Sequence[Span | None]) -> Node | None:
    """Build the nodes over `edus`. An EDU given as None is pruned from the tree."""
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

"""A tree's form in JSON, and the checks on a tree that comes from a user."""

from collections.abc import Sequence
from itertools import pairwise
from numbers import Real
from typing import Any

from spacy.tokens import Span

from ..errors import RstError
from ..tree.index import Place
from ..tree.node import Node, join, leaves
from .record import Json
from .spans import extent_to_json, quoted


def tree_to_json(root: Node) -> list[Json]:
    """Return a JSON object for each node, in pre-order. Each names its parent by index."""
    nodes = list(root.walk())
    parents = {id(child): index for index, node in enumerate(nodes) for child in node.children}
    edus = {id(leaf): index for index, leaf in enumerate(leaves(root))}
    return [
        {
            "parent": parents.get(id(node)),
            **extent_to_json(node.span),
            "edu": edus.get(id(node)),
            "role": node.role,
            "relation": node.relation,
            "score": node.score,
        }
        for node in nodes
    ]


def tree_from_json(items: list[Json], edus: list[Span]) -> Node:
    """Build a tree from its JSON objects, in which each parent must come before its children.

    edus: the Spans that the leaves refer to by index.
    Raises RstError if a parent or an EDU index is not valid.
    """
    children: list[list[Node]] = [[] for _ in items]
    for index, item in reversed(list(enumerate(items))):
        parent, edu, score = item["parent"], item.get("edu"), item.get("score")
        if parent not in (range(index) if index else [None]):
            raise RstError(f"the parent of tree[{index}] must be an earlier node, not {parent}.")
        labels = item["role"], item["relation"], score
        if children[index] and edu is None:
            node = join(sorted(children[index], key=lambda child: child.span.start), *labels)
        elif not children[index] and isinstance(edu, int) and 0 <= edu < len(edus):
            node = Node(edus[edu], (), *labels)
        else:
            raise RstError(f'tree[{index}] must have either children or the index of an "edu".')
        if index:
            children[parent].append(node)
    return node


def check_tree(root: Node) -> None:
    """Raise RstError unless a tree is well-formed.

    Each inner node needs two or more children, a nucleus among them, and a role and a relation on
    each. Scores must be probabilities or None, and the leaves must be in text order.
    """
    if not isinstance(root, Node):
        raise RstError(f"A tree must be a spacy_rst.Node or None, not {type(root).__name__}.")
    for node in root.walk():
        if not isinstance(node.span, Span) or not all(isinstance(c, Node) for c in node.children):
            raise RstError("Each Node takes a Span, such as doc[0:3], and Nodes as its children.")
        if not _is_probability(node.score):
            raise RstError(
                f"The node over {quoted(node.span)} has the score {node.score!r}. "
                "A score is a probability from 0 to 1, or None."
            )
        if node.children and (fault := _fault(node.children)):
            raise RstError(f"The node over {quoted(node.span)} {fault}.")
    check_tokens_unchanged(root)
    if any(a.span.start > b.span.start for a, b in pairwise(leaves(root))):
        raise RstError("The tree's leaves are out of order. List children in text order.")


def check_tokens_unchanged(root: Node) -> None:
    """Raise RstError if merging or splitting tokens has moved a Span of a tree to other text."""
    for node in root.walk():
        place = Place.of(node.span)
        if Place.of(place.span_in(node.span.doc)) != place:
            raise RstError(
                "The Doc's tokens were merged or split after this Node was made, so its Spans are "
                "out of date. Read doc._.rst_tree again, and take the node from there."
            )


def _is_probability(score: Any) -> bool:
    return score is None or (isinstance(score, Real) and 0 <= float(score) <= 1)


def _fault(children: Sequence[Node]) -> str | None:
    """Return what is wrong with a node's children, as the end of a message, or None."""
    if len(children) == 1:
        return "has one child. Use the child in its place"
    if any(child.role not in ("nucleus", "satellite") for child in children):
        return 'has a child whose role is neither "nucleus" nor "satellite"'
    if all(child.role == "satellite" for child in children):
        return "has no nucleus. Make one of its children the nucleus"
    if not all(isinstance(child.relation, str) and child.relation.strip() for child in children):
        return 'has a child with no relation. A satellite\'s nucleus takes "span"'
    return None

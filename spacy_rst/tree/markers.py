"""Rules that decide which relation of a tree each connective marks.

A subordinator such as "if" marks the nearest relation of its clause. A coordinator or an adverb
such as "but" joins the text that it opens to the text before, wherever the nucleus is. The words
listed here, and their relations, are those that are common in GUM's training set.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from .node import UNATTACHED, Node, leaves

# Connectives that point back in the text, under a pattern for the relations that they usually mark.
_BACKWARD_BY_RELATIONS = {
    "joint|list|sequence|conjunction|additional|caus|result|contrast|repetition": "and",
    "joint|list|sequence|conjunction|additional": (
        "also, later, finally, in addition, additionally, moreover, further, furthermore, "
        "nor, too, as well, next, meanwhile, plus, similarly, likewise, subsequently, eventually"
    ),
    "joint|list|sequence|condition|result": "then",
    "adversative|concession|contrast|antithesis": (
        "but, however, yet, still, instead, rather, nevertheless, nonetheless, "
        "on the other hand, in contrast, by contrast, conversely"
    ),
    "caus|result|consequence|explanation|reason|justify|evidence|motivation|purpose": (
        "so, thus, therefore, hence, as a result, consequently, accordingly"
    ),
    "disjunction|adversative|restatement": "or, alternatively, otherwise",
    "elaboration-additional|example|evidence|restatement": (
        "for example, for instance, in fact, indeed, in other words, specifically, in particular"
    ),
}
BACKWARD = {
    word: re.compile(relations, re.IGNORECASE)
    for relations, words in _BACKWARD_BY_RELATIONS.items()
    for word in words.split(", ")
}
FORWARD = {"either", "neither", "both", "not only", "not just"}
NEVER_MARKED = re.compile(f"same.?unit|{UNATTACHED}|attribution", re.IGNORECASE)
# These mark a relation only among an EDU's first tokens. Further in, they join two parts of the
# EDU, and the tree has no relation for that.
EDU_INITIAL = {"and", "or", "but", "because", "if", "when", "while", "although"}
INITIAL_TOKENS = 5
MAX_LEVELS = 6  # how far above the connective's EDU a relation is looked for


class Position(NamedTuple):
    """Where a node stands among its siblings."""

    parent: Node
    before: Node | None  # the siblings on either side
    after: Node | None
    is_head: bool  # whether it is the first nucleus, which carries no relation of its own
    precedes_head: bool


def marked_nodes(root: Node, connectives: Sequence[Span]) -> list[Node | None]:
    """Return, for each connective, the node that carries the relation it marks.

    That node is a satellite, or a nucleus other than the first of its parent. The entry is None for
    a connective that marks no relation of the tree.
    """
    positions, edus = dict(_positions(root)), leaves(root)
    starts = [edu.span.start for edu in edus]
    return [_carrier(c, edus[bisect_right(starts, c.start) - 1], positions) for c in connectives]


def _positions(root: Node) -> Iterator[tuple[int, Position]]:
    """Yield the `id()` and the position of every node but the root."""
    for node in root.walk():
        roles = [child.role for child in node.children]
        head = roles.index("nucleus") if roles else 0
        padded = [None, *node.children, None]
        for index, child in enumerate(node.children):
            before, after = padded[index], padded[index + 2]
            yield id(child), Position(node, before, after, index == head, index < head)


def _carrier(connective: Span, node: Node, positions: dict[int, Position]) -> Node | None:
    """Return the node whose relation a connective marks, or None if there is none.

    node: the EDU that holds the connective. The candidates are on its path to the root.
    """
    word = " ".join(connective.text.lower().split())
    if word in EDU_INITIAL and connective.start >= node.span.start + INITIAL_TOKENS:
        return None
    # The nodes that carry the relations above the EDU, nearest first: all of them, those that
    # lead back in the text, and those that lead on to a later nucleus.
    nearest, backward, forward = [], [], []
    for _ in range(MAX_LEVELS):
        if (position := positions.get(id(node))) is None:
            break
        nearest.append(position.before if position.is_head else node)
        if not position.precedes_head:
            backward.append(nearest[-1])
        if position.is_head and position.after and position.after.role == "nucleus":
            forward.append(position.after)
        node = position.parent
    ranked = nearest
    if usual := BACKWARD.get(word):
        ranked = [n for n in backward if n and usual.search(n.relation or "")] + backward + nearest
    elif word in FORWARD:
        ranked = forward + nearest
    return next((n for n in ranked if n and not NEVER_MARKED.match(n.relation or "")), None)

"""Which relation of a tree each connective marks.

A subordinator such as "if" marks the nearest relation of its clause. A coordinator or an adverb
such as "but" joins what it opens to the text before, wherever the nucleus is. The words and their
relations are those that are common in GUM's training set.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from .node import UNATTACHED, Node, leaves

_LOOKING_BACK = {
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
LOOKING_BACK = {
    word: re.compile(relations, re.IGNORECASE)
    for relations, words in _LOOKING_BACK.items()
    for word in words.split(", ")
}
LOOKING_AHEAD = {"either", "neither", "both", "not only", "not just"}
UNMARKED = re.compile(f"same.?unit|{UNATTACHED}|attribution", re.IGNORECASE)
# Further into an EDU, these join two parts of it, and the tree has no relation for that.
OPENING = {"and", "or", "but", "because", "if", "when", "while", "although"}
OPENING_TOKENS = 5
REACH = 6  # levels of the tree above the connective's EDU


class Place(NamedTuple):
    parent: Node
    before: Node | None  # the sibling
    after: Node | None
    is_head: bool  # the first nucleus, which carries no relation of its own
    precedes_head: bool


def marked_nodes(root: Node, connectives: Sequence[Span]) -> list[Node | None]:
    """For each connective, the satellite or further nucleus that carries its relation."""
    places, edus = dict(_places(root)), leaves(root)
    starts = [edu.span.start for edu in edus]
    return [
        _marked(span, edus[bisect_right(starts, span.start) - 1], places) for span in connectives
    ]


def _places(root: Node) -> Iterator[tuple[int, Place]]:
    for node in root.walk():
        roles = [child.role for child in node.children]
        head = roles.index("nucleus") if roles else 0
        padded = [None, *node.children, None]
        for index, child in enumerate(node.children):
            before, after = padded[index], padded[index + 2]
            yield id(child), Place(node, before, after, index == head, index < head)


def _marked(connective: Span, node: Node, places: dict[int, Place]) -> Node | None:
    word = " ".join(connective.text.lower().split())
    if word in OPENING and connective.start >= node.span.start + OPENING_TOKENS:
        return None
    own, back, ahead = [], [], []  # the carriers of the relations above it, nearest first
    for _ in range(REACH):
        if (place := places.get(id(node))) is None:
            break
        own.append(place.before if place.is_head else node)
        if not place.precedes_head:
            back.append(own[-1])
        if place.is_head and place.after and place.after.role == "nucleus":
            ahead.append(place.after)
        node = place.parent
    fitting = LOOKING_BACK.get(word)
    ranked = own
    if fitting:
        ranked = [n for n in back if n and fitting.search(n.relation or "")] + back + own
    elif word in LOOKING_AHEAD:
        ranked = ahead + own
    return next((n for n in ranked if n and not UNMARKED.match(n.relation or "")), None)

"""Clauses that say something else when they are parted, and the most central ones that fit."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import count

from scipy.cluster.hierarchy import DisjointSet
from spacy.tokens import Span

from ..tree.centrality import standings
from ..tree.node import Node, fold, leaves
from .sentences import prose_flags

# As GUM, RST-DT and the treebanks in Mann and Thompson's tradition spell them.
BINDING = re.compile(
    r"attribut|condition|contingency|hypothetical|unless|otherwise|disjunction|^same|^e-|-e$", re.I
)


def is_bound(child: Node) -> bool:
    """Whether the rest of its parent would be misread without it."""
    relation = child.relation or ""
    if BINDING.search(relation):
        return True
    # Not every inventory names restrictive clauses. Nothing sets them off from what they restrict.
    doc, start = child.span.doc, child.span.start
    return (
        "elaboration" in relation.lower()
        and start > 0
        and doc[start].text[0].islower()
        and doc[start - 1].text[-1].isalnum()
        and not doc[start].is_sent_start
    )


def central_clauses(root: Node, budget: float, size: Callable[[Span], float]) -> list[Span]:
    """A satellite is taken only after its nucleus, and bound EDUs only together."""
    edus = [leaf.span for leaf in leaves(root)]
    bound, nucleus_of = _links(root, len(edus))
    groups = defaultdict(list)  # most central first
    for standing in sorted(standings(root)):
        groups[bound[standing.position]].append(standing.position)
    is_prose = prose_flags(root.span.doc)
    taken: set[int] = set()
    for positions in groups.values():
        if positions[0] in nucleus_of and nucleus_of[positions[0]] not in taken:
            continue
        cost = sum(size(edus[p]) for p in positions if is_prose[edus[p].start])
        if cost <= budget:
            budget -= cost
            taken.update(positions)
    return [edus[p] for p in sorted(taken) if is_prose[edus[p].start]]


def _links(root: Node, edu_count: int) -> tuple[DisjointSet, dict[int, int]]:
    """The EDUs that go together, and for each EDU the one that it needs to make sense."""
    bound = DisjointSet(range(edu_count))
    nucleus_of: dict[int, int] = {}
    positions = count()

    def heads_of(node: Node, below: list[list[int]]) -> list[int]:
        """The EDUs that only nuclei lead to. One stands for all that are bound to it."""
        if not node.children:
            return [next(positions)]
        parts = list(zip(node.children, below, strict=True))
        heads = [head for child, own in parts if child.role == "nucleus" for head in own]
        satellites = [(child, own) for child, own in parts if child.role == "satellite"]
        nucleus_of.update((head, heads[0]) for _, own in satellites for head in own)
        if not any(map(is_bound, node.children)):
            return heads
        for head in heads + [head for child, own in satellites if is_bound(child) for head in own]:
            bound.merge(heads[0], head)
        return heads[:1]

    fold(root.flatten(), heads_of)
    return bound, nucleus_of

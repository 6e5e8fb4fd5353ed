"""Summaries made of EDUs, which keep together the clauses that would mislead if parted."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import count

from scipy.cluster.hierarchy import DisjointSet
from spacy.tokens import Span

from ..tree.centrality import centralities
from ..tree.node import Node, fold
from .sentences import prose_flags

# The relations whose parts must stay together, as GUM, RST-DT and the treebanks in Mann and
# Thompson's tradition spell them.
BINDING = re.compile(
    r"attribut|condition|contingency|hypothetical|unless|otherwise|disjunction|^same|^e-|-e$", re.I
)


def is_bound(child: Node) -> bool:
    """Return whether the rest of a node's parent would be misread without the node.

    That holds for an attribution, a condition, a restrictive clause, one side of a disjunction and
    a part of an interrupted clause.
    """
    relation = child.relation or ""
    if BINDING.search(relation):
        return True
    # Not every inventory has a name for restrictive clauses. They show as elaborations that no
    # punctuation sets off from what they restrict.
    doc, start = child.span.doc, child.span.start
    return (
        "elaboration" in relation.lower()
        and start > 0
        and doc[start].text[0].islower()
        and doc[start - 1].text[-1].isalnum()
        and not doc[start].is_sent_start
    )


def central_clauses(root: Node, budget: float, size: Callable[[Span], float]) -> list[Span]:
    """Return the most central EDUs whose sizes add up to at most `budget`, in text order.

    A satellite is taken only after its nucleus, and EDUs that `is_bound` ties together are taken
    all or not at all. EDUs outside prose cost nothing and are left out of the result.
    """
    edus = root.edus
    bound, nucleus_of = _constraints(root, len(edus))
    groups = defaultdict(list)  # the positions in each bound group; both are most central first
    for centrality in sorted(centralities(root)):
        groups[bound[centrality.position]].append(centrality.position)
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


def _constraints(root: Node, edu_count: int) -> tuple[DisjointSet, dict[int, int]]:
    """Return the groups of EDUs that go together, and for each satellite's head its nucleus.

    EDUs are given by their positions, counted from 0.
    """
    bound = DisjointSet(range(edu_count))
    nucleus_of: dict[int, int] = {}
    positions = count()

    def heads_of(node: Node, below: list[list[int]]) -> list[int]:
        """Return the EDUs that only nuclei lead to. One stands for all that are bound to it."""
        if not node.children:
            return [next(positions)]
        parts = zip(node.children, below, strict=True)
        pairs = [(child, head) for child, child_heads in parts for head in child_heads]
        heads = [head for child, head in pairs if child.role == "nucleus"]
        satellites = [(child, head) for child, head in pairs if child.role == "satellite"]
        nucleus_of.update((head, heads[0]) for _, head in satellites)
        if not any(map(is_bound, node.children)):
            return heads
        for head in heads + [head for child, head in satellites if is_bound(child)]:
            bound.merge(heads[0], head)
        return heads[:1]

    fold(root.flatten(), heads_of)
    return bound, nucleus_of

"""Summaries made of EDUs, which keep together the clauses that would mislead if parted."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from itertools import count

from scipy.cluster.hierarchy import DisjointSet
from spacy.tokens import Span

from ..tree.centrality import centralities
from ..tree.node import Node, fold
from .passages import Passage
from .prose import Prose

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


def central_clauses(
    root: Node, passages: list[Passage], prose: Prose, budget: float, size: Callable[[Span], float]
) -> list[Span]:
    """Return the prose of the most central EDUs whose sizes add up to at most `budget`.

    A satellite is taken only after its nucleus. EDUs that `is_bound` ties together are taken all or
    not at all, and so are those of a lead-in and its list. EDUs outside the passages cost nothing
    and are left out of the result. The same holds for a list that does not fit.
    """
    edus = root.edus
    bound, nucleus_of = _constraints(root, len(edus))
    starts = [edu.start for edu in edus]
    parts: dict[int, list[Span]] = defaultdict(list)
    listed: set[int] = set()
    for passage in passages:
        positions = [
            position
            for span, *_ in passage.sentences
            for position in range(bisect_left(starts, span.start), bisect_left(starts, span.end))
        ]
        parts.update((position, prose.parts(edus[position])) for position in positions)
        for position in positions if passage.is_list else ():
            bound.merge(positions[0], position)
            listed.add(position)
    groups = defaultdict(list)  # the positions in each bound group; both are most central first
    for centrality in sorted(centralities(root)):
        groups[bound[centrality.position]].append(centrality.position)
    passed: set[int] = set()  # the EDUs whose satellites may be taken
    chosen = []
    for positions in groups.values():
        if positions[0] in nucleus_of and nucleus_of[positions[0]] not in passed:
            continue
        spans = [part for position in positions for part in parts[position]]
        if fits := (cost := sum(map(size, spans))) <= budget:
            budget -= cost
            chosen += spans
        if fits or not listed.isdisjoint(positions):
            passed.update(positions)
    return chosen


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

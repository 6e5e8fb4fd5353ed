"""An extractive summary by nuclearity."""

from collections import defaultdict
from collections.abc import Callable

from spacy.tokens import Doc, Span

from .arguments import check_size, root_of
from .centrality import standings
from .node import Node, fold, leaves

SAME_UNIT = {"same-unit", "sameunit", "same"}  # as treebanks spell it


def summarize(
    source: Doc | Node, budget: float, *, size: Callable[[Span], float] = len
) -> list[Span]:
    """The most central EDUs whose sizes add up to at most `budget`, in text order.

    `size` measures an EDU; by default it counts tokens. A satellite is taken only after its
    nucleus, and the parts of an interrupted clause ("same-unit") only together.
    """
    check_size("budget", budget)
    root = root_of(source)
    if root is None:
        return []
    edus = [leaf.span for leaf in leaves(root)]
    unit_of, nucleus_of = _links(root, len(edus))
    units = defaultdict(list)  # most central first
    for standing in sorted(standings(root)):
        units[unit_of[standing.position]].append(standing.position)
    taken: set[int] = set()
    for unit, positions in units.items():
        if nucleus_of[unit] is not None and nucleus_of[unit] not in taken:
            continue
        cost = sum(size(edus[position]) for position in positions)
        if cost <= budget:
            budget -= cost
            taken.update(positions)
    return [edus[position] for position in sorted(taken)]


def _links(root: Node, count: int) -> tuple[list[int], list[int | None]]:
    """For each EDU: the first part of its clause, and the EDU that it needs to make sense."""
    unit_of = list(range(count))
    nucleus_of: list[int | None] = [None] * count
    positions = iter(range(count))
    peers = []

    def head_of(node: Node, heads: list[int]) -> int:
        if not node.children:
            return next(positions)
        pairs = list(zip(node.children, heads, strict=True))
        head = next(own for child, own in pairs if child.role == "nucleus")
        for child, own in pairs:
            if child.role == "satellite":
                nucleus_of[own] = head
            elif own != head:
                peers.append((own, head, (child.relation or "").lower() in SAME_UNIT))
        return head

    fold(root, head_of)
    # From the top down, each later nucleus learns what the first one depends on.
    for own, head, same_unit in reversed(peers):
        nucleus_of[own] = nucleus_of[head]
        if same_unit:
            unit_of[own] = unit_of[head]
    return unit_of, nucleus_of

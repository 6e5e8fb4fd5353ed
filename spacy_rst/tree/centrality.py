"""How central each EDU is to its text, judged by nuclearity (Ono et al. 1994; Marcu 2000)."""

from typing import NamedTuple

from .node import Node


class Centrality(NamedTuple):
    """The centrality of one EDU. These sort with the most central EDU first.

    satellites: how many satellites lie on the path from the root to the EDU (Ono's penalty).
    depth: the depth of the highest node from which only nuclei lead to the EDU, that is, the
        highest node with the EDU in its promotion set (Marcu).
    position: the EDU's index among the leaves, from 0.
    """

    satellites: int
    depth: int
    position: int


def centralities(root: Node) -> list[Centrality]:
    """Return the centrality of each EDU under `root`, in text order."""
    ranks: list[Centrality] = []
    pending = [(root, 0, 0, 0)]
    while pending:
        node, depth, satellites, promoted_to = pending.pop()
        if not node.children:
            ranks.append(Centrality(satellites, promoted_to, len(ranks)))
        for child in reversed(node.children):
            if child.role == "satellite":
                pending.append((child, depth + 1, satellites + 1, depth + 1))
            else:
                pending.append((child, depth + 1, satellites, promoted_to))
    return ranks

"""How central each EDU is, by nuclearity (Ono et al. 1994; Marcu 2000)."""

from typing import NamedTuple

from .node import Node


class Standing(NamedTuple):
    """Sorts the most central EDU first."""

    satellites: int  # how many lie on the way down to the EDU
    depth: int  # of the highest node whose nuclei lead to the EDU
    position: int  # among the EDUs, from 0


def standings(root: Node) -> list[Standing]:
    """One an EDU, in text order."""
    found: list[Standing] = []
    pending = [(root, 0, 0, 0)]
    while pending:
        node, depth, satellites, reach = pending.pop()
        if not node.children:
            found.append(Standing(satellites, reach, len(found)))
        for child in reversed(node.children):
            if child.role == "satellite":
                pending.append((child, depth + 1, satellites + 1, depth + 1))
            else:
                pending.append((child, depth + 1, satellites, reach))
    return found

"""What every picture needs to know of each node, in one flat list."""

from dataclasses import dataclass, field

from spacy.tokens import Doc

from ..errors import RstError
from ..text.display import printable
from ..tree.node import SPAN, Node
from .annotations import get_edus, get_tree

DOUBTFUL_BELOW = 0.5  # the model thinks the decision more likely wrong than right


@dataclass(eq=False, repr=False)
class Entry:
    """A node in its place. `first` and `last` number the Doc's EDUs from 1."""

    node: Node
    parent: "Entry | None"
    depth: int
    first: int
    last: int
    children: list["Entry"] = field(default_factory=list)
    nuclei: list["Entry"] = field(default_factory=list)

    @property
    def numbers(self) -> str:
        return f"{self.first}-{self.last}" if self.children else str(self.first)

    @property
    def relation(self) -> str:
        return printable(self.node.relation or "")

    @property
    def score(self) -> float | None:
        """The probability of the decision that joined this node to its siblings."""
        return self.parent.node.score if self.parent else None

    @property
    def doubtful(self) -> bool:
        return self.score is not None and self.score < DOUBTFUL_BELOW


def outline(source: Doc | Node) -> list[Entry]:
    """The nodes in pre-order. EDUs that have no tree stand side by side, as roots."""
    if isinstance(source, Node):
        roots = [source]
        number = 1 + sum(edu.end <= source.span.start for edu in get_edus(source.span.doc))
    elif isinstance(source, Doc):
        tree = get_tree(source)
        roots = [tree] if tree else [Node(edu) for edu in get_edus(source)]
        number = 1
    else:
        raise RstError(f"Only a Doc or a Node can be drawn, not {type(source).__name__}.")
    entries = []
    pending: list[tuple[Node, Entry | None]] = [(root, None) for root in reversed(roots)]
    while pending:
        node, parent = pending.pop()
        entry = Entry(node, parent, parent.depth + 1 if parent else 0, number, number)
        entries.append(entry)
        if parent:
            parent.children.append(entry)
        number += not node.children
        pending.extend((child, entry) for child in reversed(node.children))
    for entry in reversed(entries):
        if entry.children:
            entry.last = entry.children[-1].last
            entry.nuclei = [child for child in entry.children if child.node.role == "nucleus"]
    return entries


def within(entries: list[Entry], first: int, last: int) -> list[Entry]:
    """The nodes that hold any of these EDUs, from the lowest that holds them all."""
    if not entries[0].first <= first <= last <= entries[-1].last:
        raise RstError(
            f"There are no EDUs {first}-{last} to draw. "
            f"Choose a first and a last from {entries[0].first} to {entries[-1].last}."
        )
    touching = [entry for entry in entries if entry.first <= last and first <= entry.last]
    top = max((e.depth for e in touching if e.first <= first and last <= e.last), default=0)
    kept = []
    pending = [entry for entry in reversed(touching) if entry.depth == top]
    while pending:
        kept.append(entry := pending.pop())
        inside = [child for child in entry.children if child.first <= last and first <= child.last]
        if len(inside) == 1 and _is_bare_link(inside[0], first, last):
            entry.children, entry.nuclei = inside[0].children, inside[0].nuclei
            pending.append(kept.pop())
            continue
        for child in inside:
            child.depth = entry.depth + 1
        pending += reversed(inside)
    return kept


def _is_bare_link(entry: Entry, first: int, last: int) -> bool:
    """A nucleus that is cut off, and whose satellites are out of sight, would be an empty row."""
    return entry.node.relation == SPAN and (entry.first < first or last < entry.last)

"""A tree as a flat list of entries, each with what a picture needs to know of its node."""

from dataclasses import dataclass, field

from spacy.tokens import Doc

from ..errors import RstError
from ..text.display import printable
from ..tree.node import SPAN, Node
from .annotations import get_edus, get_tree
from .tree_json import check_tokens_unchanged

DOUBTFUL_BELOW = 0.5  # the model thinks the decision more likely wrong than right


@dataclass(eq=False, repr=False)
class Entry:
    """A node, with its place in the tree.

    depth: 0 for a root.
    first, last: the numbers of its first and last EDU, counted through the Doc from 1.
    nuclei: those of its children that are nuclei.
    """

    node: Node
    parent: "Entry | None"
    depth: int
    first: int
    last: int
    children: list["Entry"] = field(default_factory=list)
    nuclei: list["Entry"] = field(default_factory=list)

    @property
    def numbers(self) -> str:
        """The EDU numbers as a label, such as "3" or "3-7"."""
        return f"{self.first}-{self.last}" if self.children else str(self.first)

    @property
    def relation(self) -> str:
        """The node's relation in printable form, or "" if it has none."""
        return printable(self.node.relation or "")

    @property
    def score(self) -> float | None:
        """The probability of the decision that joined this node to its siblings."""
        return self.parent.node.score if self.parent else None

    @property
    def doubtful(self) -> bool:
        """Whether the model thinks that this node is more likely attached wrongly than rightly."""
        return self.score is not None and self.score < DOUBTFUL_BELOW


def outline(source: Doc | Node) -> list[Entry]:
    """Return an Entry for each node of a Doc's tree, or under a Node, in pre-order.

    If a Doc has EDUs and no tree, each EDU is a root.
    Raises RstError if `source` is neither a Doc nor a Node, or is a Node that is out of date.
    """
    if isinstance(source, Node):
        check_tokens_unchanged(source)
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
    """Restrict an outline to the nodes that hold any of the EDUs `first` to `last`, inclusive.

    The result starts at the lowest node that holds them all. The depths and children of the given
    entries are changed in place.
    Raises RstError if the outline does not have these EDUs.
    """
    if not entries[0].first <= first <= last <= entries[-1].last:
        raise RstError(
            f"There are no EDUs {first}-{last} to draw. "
            f"Choose a first and a last from {entries[0].first} to {entries[-1].last}."
        )
    overlapping = [entry for entry in entries if entry.first <= last and first <= entry.last]
    top = max((e.depth for e in overlapping if e.first <= first and last <= e.last), default=0)
    kept = []
    pending = [entry for entry in reversed(overlapping) if entry.depth == top]
    while pending:
        kept.append(entry := pending.pop())
        inside = [child for child in entry.children if child.first <= last and first <= child.last]
        if len(inside) == 1 and _is_cut_nucleus(inside[0], first, last):
            entry.children, entry.nuclei = inside[0].children, inside[0].nuclei
            pending.append(kept.pop())
            continue
        for child in inside:
            child.depth = entry.depth + 1
        pending += reversed(inside)
    return kept


def _is_cut_nucleus(entry: Entry, first: int, last: int) -> bool:
    """Tell whether this is a satellite's nucleus that reaches beyond the EDUs to be shown.

    If its satellites are out of sight too, it would be drawn as an empty row.
    """
    return entry.node.relation == SPAN and (entry.first < first or last < entry.last)

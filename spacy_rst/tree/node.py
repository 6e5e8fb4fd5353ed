"""The immutable tree node. Nothing here recurses: real trees outgrow Python's stack."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal, TypeVar

from spacy.tokens import Span

Role = Literal["nucleus", "satellite", "root"]
Result = TypeVar("Result")

SPAN = "span"  # the relation of a satellite's nucleus
UNATTACHED = "unattached"  # joins the roots of a file that has several


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Node:
    """A constituent of an RST tree; an EDU if it has no children.

    span: the text it covers.
    children: its parts, in text order.
    role: "nucleus", "satellite" or "root".
    relation: how it attaches to its parent; "span" for a satellite's nucleus, None for the root.
    score: the chance that the model has its span, nuclearity and relation right; for an EDU, the
        probability of the shift that took it. None in gold trees.
    """

    span: Span
    children: tuple["Node", ...] = ()
    role: Role = "root"
    relation: str | None = None
    score: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "children", tuple(self.children))

    @property
    def nuclearity(self) -> str | None:
        """The children's roles, such as "NS" or "NNN"; None for an EDU."""
        return "".join(child.role[0].upper() for child in self.children) or None

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in pre-order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def binarize(self) -> "Node":
        """The right-branching binary form of this tree."""
        return fold(self, _binarized)

    def flatten(self) -> "Node":
        """This tree with each chain of one multinuclear relation merged into one node."""
        merged = {id(child) for node in self.walk() for child in _chained_children(node)}

        def parts(node: Node) -> list[Node]:
            found, pending = [], list(reversed(node.children))
            while pending:
                child = pending.pop()
                if id(child) in merged:
                    pending.extend(reversed(child.children))
                else:
                    found.append(child)
            return found

        return fold(self, lambda node, children: replace(node, children=tuple(children)), parts)

    def _outline(self) -> Iterator[tuple[object, ...]]:
        for node in self.walk():
            span = node.span
            yield span.start_char, span.end_char, node.role, node.relation, len(node.children)

    def __eq__(self, other: object) -> bool:
        """Equal nodes have the same text, offsets, shape and labels. Scores do not count."""
        if not isinstance(other, Node):
            return NotImplemented
        same_shape = all(a == b for a, b in zip_longest(self._outline(), other._outline()))
        return same_shape and self.span.text == other.span.text

    def __hash__(self) -> int:
        return hash(next(self._outline()))

    def __repr__(self) -> str:
        text = self.span[:12].text + (" …" if len(self.span) > 12 else "")
        return f"Node({self.role}, {self.relation}, {self.nuclearity or 'EDU'}, {text!r})"


def join(
    children: Sequence[Node],
    role: Role = "root",
    relation: str | None = None,
    score: float | None = None,
) -> Node:
    """The parent of adjacent nodes."""
    first, last = children[0].span, children[-1].span
    return Node(Span(first.doc, first.start, last.end), tuple(children), role, relation, score)


def leaves(root: Node) -> list[Node]:
    return [node for node in root.walk() if not node.children]


def separate_roots(root: Node) -> tuple[Node, ...]:
    """The trees that `root` joins as unattached, or else `root` alone."""
    joined = _multinuclear_relation(root) == UNATTACHED
    # Bare EDUs side by side would say that there is no tree at all.
    return root.children if joined and any(child.children for child in root.children) else (root,)


def fold(
    root: Node,
    combine: Callable[[Node, list[Result]], Result],
    children_of: Callable[[Node], Sequence[Node]] = lambda node: node.children,
) -> Result:
    """Compute bottom-up and left to right: `combine` gets a node and its children's results."""
    visits, pending = [], [root]
    while pending:
        node = pending.pop()
        children = children_of(node)
        visits.append((node, len(children)))
        pending.extend(children)
    results: list[Result] = []
    for node, count in reversed(visits):
        first = len(results) - count
        results[first:] = [combine(node, results[first:])]
    return results[0]


def label_of(node: Node) -> str | None:
    """The relation that holds among a node's children: its first satellite's, or its nuclei's."""
    satellites = (child for child in node.children if child.role == "satellite")
    return next(satellites, node.children[0]).relation


def _binarized(node: Node, children: list[Node]) -> Node:
    if len(children) <= 2:
        return replace(node, children=tuple(children))
    nuclei = [index for index, child in enumerate(children) if child.role == "nucleus"]
    first, last = nuclei[0], nuclei[-1]
    # The nuclei join first, then the satellites after them, then those before.
    core = children[last]
    for index in reversed(range(first, last)):
        pair = [children[index], core]
        if children[index].role == "satellite":
            pair[1] = replace(core, relation=SPAN)
        core = join(pair, "nucleus", core.relation, node.score)
    for satellite in children[last + 1 :]:
        core = join([replace(core, relation=SPAN), satellite], "nucleus", SPAN, node.score)
    for satellite in reversed(children[:first]):
        core = join([satellite, replace(core, relation=SPAN)], "nucleus", SPAN, node.score)
    return replace(node, children=core.children)


def _multinuclear_relation(node: Node) -> str | None:
    labels = {(child.role, child.relation) for child in node.children}
    if len(node.children) < 2 or len(labels) > 1:
        return None
    return node.children[0].relation


def _chained_children(node: Node) -> list[Node]:
    relation = _multinuclear_relation(node)
    return [c for c in node.children if relation and _multinuclear_relation(c) == relation]

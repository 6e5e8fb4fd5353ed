"""The immutable tree node, and the basic operations on trees.

Nothing here recurses, because real trees can be deeper than Python's stack.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Literal, TypeVar

from spacy.tokens import Doc, Span

from ..errors import RstError
from .index import TreeIndex

Role = Literal["nucleus", "satellite", "root"]
Result = TypeVar("Result")

SPAN = "span"  # the relation of a nucleus that has satellites
# The relation of what has no parent in its file. The trees of a file with several roots are its
# nuclei, and a part that lies loose inside a subtree is its satellite.
UNATTACHED = "unattached"


@dataclass(frozen=True, slots=True, weakref_slot=True, eq=False, repr=False)
class Node:
    """A constituent of an RST tree. A node without children is an EDU.

    span: the text that it covers.
    children: its parts, in text order.
    role: "nucleus", "satellite" or "root".
    relation: how it attaches to its parent. This is "span" for a nucleus beside a satellite, and
        None for the root.
    score: the probability that the model has three things right: the node's span, its nuclearity,
        and the relation among its children (not its own `relation`). For an EDU, it is the
        probability of the shift that took it. Gold trees have None.

    A node that comes from a Doc, or from `binarize` or `flatten`, also has a `parent` and a
    `depth`. These still describe the node's own tree after the Doc has been given another.
    """

    span: Span
    children: tuple["Node", ...] = ()
    role: Role = "root"
    relation: str | None = None
    score: float | None = None
    _position: tuple[TreeIndex, int] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "children", tuple(self.children))

    if not TYPE_CHECKING:  # which would then accept any attribute

        def __getattr__(self, name: str) -> tuple["Node", ...]:
            """Make the children of a node from `node_at`, when they are first needed."""
            if name != "children":
                raise AttributeError(f"'Node' object has no attribute {name!r}")
            index, number = self._position
            children = tuple([node_at(self.span.doc, index, n) for n in index.children[number]])
            object.__setattr__(self, "children", children)
            return children

    @property
    def parent(self) -> "Node | None":
        """The node above this one, or None for the root."""
        index, number = self._located()
        parent = index.parents[number]
        return None if parent is None else node_at(self.span.doc, index, parent)

    @property
    def depth(self) -> int:
        """The number of nodes above this one, which is 0 for the root."""
        index, number = self._located()
        return index.depths[number]

    @property
    def head(self) -> Span:
        """The EDU that is reached from this node by always taking the first nucleus."""
        index, number = self._position or (TreeIndex(self), 0)
        return index.places[index.heads[number]].span_in(self.span.doc)

    @property
    def edus(self) -> list[Span]:
        """The EDUs that this node covers, in text order."""
        return [leaf.span for leaf in leaves(self)]

    @property
    def nuclearity(self) -> str | None:
        """The initials of the children's roles, such as "NS" or "NNN", or None for an EDU."""
        return "".join(child.role[0].upper() for child in self.children) or None

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all nodes below it, in pre-order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def binarize(self) -> "Node":
        """Return this tree in binary form. Several nuclei become a right-branching chain."""
        return indexed(fold(self, _binarized))

    def flatten(self) -> "Node":
        """Return this tree with each chain of one multinuclear relation merged into one node."""
        chained = (child for node in self.walk() for child in chained_children(node))
        return indexed(without_nodes(self, chained))

    def _located(self) -> tuple[TreeIndex, int]:
        if self._position is None and self.role != "root":
            raise RstError(
                "A Node that you have built does not know what lies above it. Set doc._.rst_tree "
                "to your tree, and take the node from there."
            )
        return self._position or (TreeIndex(self), 0)

    def _signature(self) -> Iterator[tuple[object, ...]]:
        for node in self.walk():
            span = node.span
            yield span.start_char, span.end_char, node.role, node.relation, len(node.children)

    def __eq__(self, other: object) -> bool:
        """Compare the text, offsets, shape and labels of two trees. Scores are ignored."""
        if not isinstance(other, Node):
            return NotImplemented
        if self is other:
            return True
        same_shape = all(a == b for a, b in zip_longest(self._signature(), other._signature()))
        return same_shape and self.span.text == other.span.text

    def __hash__(self) -> int:
        return hash(next(self._signature()))

    def __repr__(self) -> str:
        text = self.span[:12].text + (" …" if len(self.span) > 12 else "")
        return f"Node({self.role}, {self.relation}, {self.nuclearity or 'EDU'}, {text!r})"


def node_at(doc: Doc, index: TreeIndex, number: int) -> Node:
    """Return a node of an indexed tree, in constant time. Its children are made on first use."""
    if (node := index.nodes.get(number)) is None:
        node = Node(index.places[number].span_in(doc), (), *index.labels[number])
        object.__setattr__(node, "_position", (index, number))
        if index.children[number]:
            object.__delattr__(node, "children")
        index.nodes[number] = node
    return node


def indexed(root: Node) -> Node:
    """Return an equal tree whose nodes know their `parent` and `depth`."""
    return node_at(root.span.doc, TreeIndex(root), 0)


def join(
    children: Sequence[Node],
    role: Role = "root",
    relation: str | None = None,
    score: float | None = None,
) -> Node:
    """Return a new parent for adjacent nodes, which must be given in text order."""
    first, last = children[0].span, children[-1].span
    return Node(Span(first.doc, first.start, last.end), tuple(children), role, relation, score)


def leaves(root: Node) -> list[Node]:
    """Return the EDU nodes under `root`, in text order."""
    return [node for node in root.walk() if not node.children]


def nuclei_of(node: Node) -> list[Node]:
    """Return those children of a node that are nuclei."""
    return [child for child in node.children if child.role == "nucleus"]


def separate_roots(root: Node) -> tuple[Node, ...]:
    """Return the trees that `root` joins with the relation "unattached", or else `root` alone.

    If all those trees are single EDUs, `root` is returned alone too.
    """
    joined = _multinuclear_relation(root) == UNATTACHED
    # Bare EDUs side by side would say that there is no tree at all.
    return root.children if joined and any(child.children for child in root.children) else (root,)


def inner_nodes(root: Node | None) -> list[Node]:
    """Return the nodes that have children, in pre-order. There are none if `root` is None.

    A root that only joins unattached trees is left out.
    """
    trees = separate_roots(root) if root else ()
    return [node for tree in trees for node in tree.walk() if node.children]


def fold(
    root: Node,
    combine: Callable[[Node, list[Result]], Result],
    children_of: Callable[[Node], Sequence[Node]] = lambda node: node.children,
) -> Result:
    """Compute a value for a tree from the bottom up and from left to right.

    combine: takes a node and the values of its children, and returns the node's value.
    children_of: gives the nodes to treat as a node's children.
    Returns the value of the root.
    """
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


def without_nodes(root: Node, nodes: Iterable[Node]) -> Node:
    """Return a tree in which each of the given inner nodes is replaced by its children."""
    removed = set(map(id, nodes))

    def parts(node: Node) -> list[Node]:
        kept, pending = [], list(reversed(node.children))
        while pending:
            child = pending.pop()
            if id(child) in removed:
                pending.extend(reversed(child.children))
            else:
                kept.append(child)
        return kept

    return fold(root, lambda node, below: replace(node, children=tuple(below)), parts)


def label_of(node: Node) -> str | None:
    """Return the relation among a node's children: its first satellite's, or else its nuclei's."""
    satellites = (child for child in node.children if child.role == "satellite")
    return next(satellites, node.children[0]).relation


def _binarized(node: Node, children: list[Node]) -> Node:
    if len(children) <= 2:
        return replace(node, children=tuple(children))
    nuclei = [index for index, child in enumerate(children) if child.role == "nucleus"]
    first, last = nuclei[0], nuclei[-1]
    # The nuclei join first, then the satellites after them, then those before.
    joined = children[last]
    for index in reversed(range(first, last)):
        pair = [children[index], joined]
        if children[index].role == "satellite":
            pair[1] = replace(joined, relation=SPAN)
        joined = join(pair, "nucleus", joined.relation, node.score)
    for satellite in children[last + 1 :]:
        joined = join([replace(joined, relation=SPAN), satellite], "nucleus", SPAN, node.score)
    for satellite in reversed(children[:first]):
        joined = join([satellite, replace(joined, relation=SPAN)], "nucleus", SPAN, node.score)
    return replace(node, children=joined.children)


def _multinuclear_relation(node: Node) -> str | None:
    """Return the relation of a multinuclear node, or None if its children's labels differ."""
    labels = {(child.role, child.relation) for child in node.children}
    if len(node.children) < 2 or len(labels) > 1:
        return None
    return node.children[0].relation


def chained_children(node: Node) -> list[Node]:
    """Return the children that continue the node's own multinuclear relation."""
    relation = _multinuclear_relation(node)
    return [c for c in node.children if relation and _multinuclear_relation(c) == relation]

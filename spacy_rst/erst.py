"""The layers of eRST (Zeldes et al. 2025): signals and secondary edges.

Both are stored with character offsets in place of nodes: no two nodes cover the same text.
"""

import warnings
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from spacy.tokens import Doc, Span

from .annotations import TREE, get_connectives, get_edus, get_tree
from .errors import RstError
from .record import Json, JsonForm, Layer
from .spans import extent_to_json, extents_from_json, ordered, quoted
from .tree.markers import marked_nodes
from .tree.node import Node, separate_roots

DM = "dm"  # the type and subtype of a discourse marker
T = TypeVar("T")


class SecondaryEdge(NamedTuple):
    """A relation beside the tree, from the node `source` to the node `target`."""

    source: Node
    target: Node
    relation: str


class Signal(NamedTuple):
    """What marks a relation in the text.

    type, subtype: such as "dm" and "dm", or "syntactic" and "relative_clause".
    tokens: a Span for each run of its words; none for a signal such as layout.
    node: the satellite or further nucleus that carries the relation, or else
    edge: the secondary edge that does.
    status: such as "gold", which GUM gives to the signals that a person has checked.
    """

    type: str
    subtype: str
    tokens: Sequence[Span] = ()
    node: Node | None = None
    edge: SecondaryEdge | None = None
    status: str | None = None


def get_secondary_edges(doc: Doc) -> list[SecondaryEdge]:
    rows = SECONDARY_EDGES.get(doc)
    return list(filter(None, map(_Nodes(doc).edge_at, rows))) if rows else []


def set_secondary_edges(doc: Doc, edges: Iterable[SecondaryEdge] | None) -> None:
    """The signals of an edge that goes, go with it."""
    nodes = _Nodes(doc)
    rows = dict.fromkeys(map(nodes.edge_row, _listed(edges, SecondaryEdge)))
    SECONDARY_EDGES.set(doc, [list(row) for row in rows] or None)
    if SIGNALS.get(doc):
        kept = (s for s in get_signals(doc) if not s.edge or nodes.edge_row(s.edge) in rows)
        set_signals(doc, kept)


def get_signals(doc: Doc) -> list[Signal]:
    """Unless signals were read or set, they are the connectives of the predicted relations."""
    rows = SIGNALS.get(doc)
    if rows is None:
        return _predicted_signals(doc)
    nodes, signals = _Nodes(doc), []
    for row in rows:
        node = row["node"] and nodes.at(*row["node"])
        edge = row["edge"] and nodes.edge_at(row["edge"])
        tokens = tuple(_span_at(doc, *extent) for extent in row["tokens"])
        if node or edge:  # merging tokens can swallow a node
            signals.append(Signal(row["type"], row["subtype"], tokens, node, edge, row["status"]))
    return signals


def set_signals(doc: Doc, signals: Iterable[Signal] | None) -> None:
    """An empty list says that there are none; None says that nobody has looked."""
    nodes, rows = _Nodes(doc), []
    edges = set(map(nodes.edge_row, get_secondary_edges(doc)))
    for signal in _listed(signals, Signal):
        if (signal.node is None) == (signal.edge is None):
            raise RstError("A signal takes either a `node` or an `edge`.")
        edge = None if signal.edge is None else nodes.edge_row(signal.edge)
        if edge and edge not in edges:
            raise RstError("A signal's edge is not in doc._.secondary_edges. Set those first.")
        # One by one, since they may overlap: GUM lists some tokens twice.
        spans = [ordered(doc, [span], "signal token")[0] for span in _listed(signal.tokens, Span)]
        rows.append(
            {
                "node": None if signal.node is None else list(nodes.extent(signal.node)),
                "edge": edge and list(edge),
                "type": _name(signal.type, "A signal's type"),
                "subtype": _name(signal.subtype, "A signal's subtype"),
                "tokens": sorted([span.start_char, span.end_char] for span in spans),
                "status": None if signal.status is None else _name(signal.status, "A status"),
            }
        )
    SIGNALS.set(doc, None if signals is None else rows)


def connective_signals(doc: Doc) -> list[Signal]:
    """A `dm` signal for each connective that marks a relation of the tree, in text order."""
    root, connectives = get_tree(doc), get_connectives(doc)
    pairs = zip(connectives, marked_nodes(root, connectives), strict=True) if root else ()
    return [Signal(DM, DM, (connective,), node) for connective, node in pairs if node]


@contextmanager
def keeping_annotations(doc: Doc) -> Iterator[None]:
    """Around the setting of a tree that keeps the old one's subtrees, and so their eRST."""
    signals, edges = SIGNALS.get(doc), SECONDARY_EDGES.get(doc)
    yield
    SECONDARY_EDGES.set(doc, edges)
    if signals:
        SIGNALS.set(doc, signals)
        kept = get_signals(doc)
        taken = {span.start for signal in kept if signal.type == DM for span in signal.tokens}
        new = [s for s in _predicted_signals(doc) if s.tokens[0].start not in taken]
        set_signals(doc, kept + new)


def _predicted_signals(doc: Doc) -> list[Signal]:
    """Only a parser gives scores, so a gold tree gets no signals that its file lacks."""
    tree = TREE.get(doc)
    if tree is None or all(score is None for score in tree["scores"]):
        return []
    nodes = _Nodes(doc)
    predicted = {
        nodes.extent(child)
        for node in nodes.in_order
        if node.score is not None
        for child in node.children
    }
    return [signal for signal in connective_signals(doc) if nodes.extent(signal.node) in predicted]


class _Nodes:
    """A tree's nodes, found by the EDUs that start in a stretch of text. Merges keep those."""

    def __init__(self, doc: Doc) -> None:
        root = get_tree(doc)
        self.doc = doc
        self.in_order = list(root.walk()) if root else []
        self._frame = root if root and len(separate_roots(root)) > 1 else None
        self._starts = [edu.start_char for edu in get_edus(doc)]
        self._nodes = {self._edus(*extent_of(node)): node for node in self.in_order}

    def at(self, start: int, end: int) -> Node | None:
        return self._nodes.get(self._edus(start, end))

    def edge_at(self, row: Sequence[Any]) -> SecondaryEdge | None:
        source, target = self.at(*row[:2]), self.at(*row[2:4])
        return _edge(source, target, row[4])

    def extent(self, node: object) -> tuple[int, int]:
        if not isinstance(node, Node) or getattr(node.span, "doc", None) is not self.doc:
            raise RstError(f"Expected a Node of this Doc's tree, not {node!r}.")
        own = self.at(*extent_of(node))
        if own is None or extent_of(own) != extent_of(node):
            raise RstError(f"doc._.rst_tree has no node over {quoted(node.span)}.")
        if own is self._frame:
            raise RstError("The root only joins unattached trees, so it takes no signal or edge.")
        return extent_of(node)

    def edge_row(self, edge: object) -> tuple[Any, ...]:
        if not isinstance(edge, SecondaryEdge):
            raise RstError(f"An edge must be a SecondaryEdge, not {type(edge).__name__}.")
        source, target = self.extent(edge.source), self.extent(edge.target)
        if source == target:
            raise RstError(f"A secondary edge leads from {quoted(edge.source.span)} to itself.")
        return *source, *target, _name(edge.relation, "A secondary edge's relation")

    def _edus(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self._starts, start), bisect_left(self._starts, end)


def extent_of(node: Node) -> tuple[int, int]:
    """What tells a node from the others of its tree, whenever that was built."""
    return node.span.start_char, node.span.end_char


def _edge(source: Node | None, target: Node | None, relation: str) -> SecondaryEdge | None:
    if source and target and source is not target:
        return SecondaryEdge(source, target, relation)
    return None


def _span_at(doc: Doc, start: int, end: int) -> Span:
    return doc.char_span(start, end, alignment_mode="expand") or doc[0:0]


def _listed(items: Iterable[T] | None, kind: type[T]) -> list[T]:
    if items is None:
        return []
    if isinstance(items, Iterable):
        listed = list(items)
        if all(isinstance(item, kind) for item in listed):
            return listed
    raise RstError(f"Expected a list of {kind.__name__}s, not {items!r:.60}.")


def _name(value: object, subject: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise RstError(f"{subject} must be a name, not {value!r}.")
    return value


def _checked_types(types: Json) -> dict[str, list[str]]:
    return {
        type: [_name(name, "A signal's subtype") for name in names] for type, names in types.items()
    }


def _numbers(doc: Doc) -> dict[tuple[int, int], int]:
    return {extent_of(node): number for number, node in enumerate(_Nodes(doc).in_order)}


def _edges_to_json(doc: Doc) -> list[Json]:
    numbers = _numbers(doc)
    return [
        {
            "source": numbers[extent_of(source)],
            "target": numbers[extent_of(target)],
            "relation": name,
        }
        for source, target, name in get_secondary_edges(doc)
    ]


def _signals_to_json(doc: Doc) -> list[Json]:
    numbers, nodes = _numbers(doc), _Nodes(doc)
    edges = {nodes.edge_row(edge): number for number, edge in enumerate(get_secondary_edges(doc))}
    return [
        {
            "node": signal.node and numbers[extent_of(signal.node)],
            "edge": signal.edge and edges[nodes.edge_row(signal.edge)],
            "type": signal.type,
            "subtype": signal.subtype,
            "tokens": list(map(extent_to_json, signal.tokens)),
            **({"status": signal.status} if signal.status else {}),
        }
        for signal in get_signals(doc)
    ]


def _json_nodes(doc: Doc, document: Json) -> dict[int, Node | None]:
    """By their index in the file, which need not list them in pre-order."""
    items, edus = document.get("tree") or [], extents_from_json(document, "edus")
    edges: list[list[int]] = [[] for _ in items]
    for index, item in reversed(list(enumerate(items))):
        edges[index] = [
            min(edges[index] or edus[item["edu"]]),
            max(edges[index] or edus[item["edu"]]),
        ]
        if index:
            edges[item["parent"]] += edges[index]
    nodes = _Nodes(doc)
    return {index: nodes.at(*extent) for index, extent in enumerate(edges)}


def _json_edge(item: Json, nodes: dict[int, Node | None]) -> SecondaryEdge | None:
    return _edge(nodes.get(item["source"]), nodes.get(item["target"]), item["relation"])


def _json_tokens(item: Json, document: Json) -> list[tuple[int, int]] | None:
    try:
        return extents_from_json({**item, "text": document["text"]}, "tokens")
    except RstError:
        return None


def _found(document: Json, name: str, convert: Callable[[Json], T | None]) -> list[T]:
    found = list(map(convert, document[name]))
    for index in (index for index, item in enumerate(found) if item is None):
        place = f"Document {document.get('id')!r}, {name}[{index}]"
        warnings.warn(f"{place}: it points at nothing, and is left out.", stacklevel=1)
    return [item for item in found if item is not None]


def _read_edges(doc: Doc, document: Json) -> None:
    nodes = _json_nodes(doc, document)
    set_secondary_edges(doc, _found(document, "secondary_edges", lambda i: _json_edge(i, nodes)))


def _read_signals(doc: Doc, document: Json) -> None:
    nodes = _json_nodes(doc, document)
    edges = dict(enumerate(_json_edge(i, nodes) for i in document.get("secondary_edges") or ()))

    def signal(item: Json) -> Signal | None:
        node, edge = nodes.get(item.get("node", -1)), edges.get(item.get("edge", -1))
        extents = _json_tokens(item, document)
        if extents is None or not (node or edge):
            return None
        tokens = [_span_at(doc, *extent) for extent in extents]
        return Signal(item["type"], item["subtype"], tokens, node, edge, item.get("status"))

    set_signals(doc, _found(document, "signals", signal))


def _token_edges(document: Json) -> Iterator[int]:
    for item in document["signals"]:
        for extent in _json_tokens(item, document) or ():
            yield from extent


# A row an edge: the start and end of its source, those of its target, and its relation.
SECONDARY_EDGES: Layer[list[list[Any]]] = Layer(
    "secondary_edges",
    title="secondary edges",
    formats=("json", "rs4", "rsd"),
    stands_on=(TREE,),
    json=JsonForm(_edges_to_json, _read_edges),
)
SIGNALS: Layer[list[Json]] = Layer(
    "signals",
    title="signals",
    formats=("json", "rs4", "rsd"),
    stands_on=(TREE,),
    json=JsonForm(_signals_to_json, _read_signals, _token_edges),
)
# The subtypes of each type that a file declares. Annotators can choose only among these.
SIGNAL_TYPES: Layer[dict[str, list[str]]] = Layer(
    "signal_types", formats=("json",), unpack=_checked_types
)
# The start, end and id of each element of an .rs4 file whose ids skip a number or are out of order.
# rst2dep takes a signal's source for a position, so only these ids give it the same reading.
ELEMENT_IDS: Layer[list[list[int]]] = Layer(
    "element_ids",
    formats=("json",),
    stands_on=(TREE,),
    unpack=lambda rows: [[int(start), int(end), int(name)] for start, end, name in rows],
)

Doc.set_extension("signals", getter=get_signals, setter=set_signals, force=True)
Doc.set_extension(
    "secondary_edges", getter=get_secondary_edges, setter=set_secondary_edges, force=True
)

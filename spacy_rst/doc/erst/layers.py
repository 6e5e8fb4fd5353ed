"""Signals and secondary edges in the Doc's record, and the extensions that are views of them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from spacy.tokens import Doc, Span

from ...errors import RstError
from ..annotations import TREE
from ..record import Json, JsonForm, Layer
from ..spans import ordered
from . import json_form
from .connectives import DM, predicted_signals
from .nodes import Nodes, SecondaryEdge, Signal, checked_name, span_at

T = TypeVar("T")


def get_secondary_edges(doc: Doc) -> list[SecondaryEdge]:
    rows = SECONDARY_EDGES.get(doc)
    return list(filter(None, map(Nodes(doc).edge_at, rows))) if rows else []


def set_secondary_edges(doc: Doc, edges: Iterable[SecondaryEdge] | None) -> None:
    """The signals of an edge that goes, go with it."""
    nodes = Nodes(doc)
    rows = dict.fromkeys(map(nodes.edge_row, _listed(edges, SecondaryEdge)))
    SECONDARY_EDGES.set(doc, [list(row) for row in rows] or None)
    if SIGNALS.get(doc):
        kept = (s for s in get_signals(doc) if not s.edge or nodes.edge_row(s.edge) in rows)
        set_signals(doc, kept)


def get_signals(doc: Doc) -> list[Signal]:
    """Unless signals were read or set, they are the connectives of the predicted relations."""
    rows = SIGNALS.get(doc)
    if rows is None:
        return predicted_signals(doc)
    nodes, signals = Nodes(doc), []
    for row in rows:
        node = row["node"] and nodes.at(*row["node"])
        edge = row["edge"] and nodes.edge_at(row["edge"])
        tokens = tuple(span_at(doc, *extent) for extent in row["tokens"])
        if node or edge:  # merging tokens can swallow a node
            signals.append(Signal(row["type"], row["subtype"], tokens, node, edge, row["status"]))
    return signals


def set_signals(doc: Doc, signals: Iterable[Signal] | None) -> None:
    """An empty list says that there are none; None says that nobody has looked."""
    nodes, rows = Nodes(doc), []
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
                "type": checked_name(signal.type, "A signal's type"),
                "subtype": checked_name(signal.subtype, "A signal's subtype"),
                "tokens": sorted([span.start_char, span.end_char] for span in spans),
                "status": None
                if signal.status is None
                else checked_name(signal.status, "A status"),
            }
        )
    SIGNALS.set(doc, None if signals is None else rows)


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
        new = [s for s in predicted_signals(doc) if s.tokens[0].start not in taken]
        set_signals(doc, kept + new)


def _listed(items: Iterable[T] | None, kind: type[T]) -> list[T]:
    if items is None:
        return []
    if isinstance(items, Iterable):
        listed = list(items)
        if all(isinstance(item, kind) for item in listed):
            return listed
    raise RstError(f"Expected a list of {kind.__name__}s, not {items!r:.60}.")


def _checked_types(types: Json) -> dict[str, list[str]]:
    return {
        type: [checked_name(name, "A signal's subtype") for name in names]
        for type, names in types.items()
    }


# A row an edge: the start and end of its source, those of its target, and its relation.
SECONDARY_EDGES: Layer[list[list[Any]]] = Layer(
    "secondary_edges",
    title="secondary edges",
    formats=("json", "rs4", "rsd"),
    stands_on=(TREE,),
    json=JsonForm(
        lambda doc: json_form.edges_to_json(doc, get_secondary_edges(doc)),
        lambda doc, document: set_secondary_edges(doc, json_form.edges_from_json(doc, document)),
    ),
)
SIGNALS: Layer[list[Json]] = Layer(
    "signals",
    title="signals",
    formats=("json", "rs4", "rsd"),
    stands_on=(TREE,),
    json=JsonForm(
        lambda doc: json_form.signals_to_json(doc, get_signals(doc), get_secondary_edges(doc)),
        lambda doc, document: set_signals(doc, json_form.signals_from_json(doc, document)),
        json_form.token_edges,
    ),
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

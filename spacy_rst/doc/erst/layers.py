"""The layers for signals and secondary edges, with the getters and setters of their extensions."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from spacy.tokens import Doc, Span

from ...errors import RstError
from ..annotations import TREE
from ..record import Json, JsonForm, Layer
from ..spans import ordered
from . import json_form
from .connectives import MARKERS, predicted_signals
from .nodes import NodeIndex, SecondaryEdge, Signal, checked_name, span_at

T = TypeVar("T")


def get_secondary_edges(doc: Doc) -> list[SecondaryEdge]:
    """Return the Doc's secondary edges, except any whose nodes were lost by merging tokens."""
    rows = SECONDARY_EDGES.get(doc)
    return list(filter(None, map(NodeIndex(doc).edge_at, rows))) if rows else []


def set_secondary_edges(doc: Doc, edges: Iterable[SecondaryEdge] | None) -> None:
    """Store the Doc's secondary edges. The signals of an edge that is removed are removed too.

    Raises RstError if an edge has no relation, or does not join two nodes of the Doc's tree.
    """
    nodes = NodeIndex(doc)
    rows = dict.fromkeys(map(nodes.edge_row, _listed(edges, SecondaryEdge)))
    SECONDARY_EDGES.set(doc, [list(row) for row in rows] or None)
    if SIGNALS.get(doc):
        kept = (s for s in get_signals(doc) if not s.edge or nodes.edge_row(s.edge) in rows)
        set_signals(doc, kept)


def get_signals(doc: Doc) -> list[Signal]:
    """Return the Doc's signals.

    Unless signals were read or set, they are the connectives that mark predicted relations.
    """
    rows = SIGNALS.get(doc)
    if rows is None:
        return predicted_signals(doc)
    nodes, signals = NodeIndex(doc), []
    for row in rows:
        node = row["node"] and nodes.at(*row["node"])
        edge = row["edge"] and nodes.edge_at(row["edge"])
        tokens = tuple(span_at(doc, *extent) for extent in row["tokens"])
        if node or edge:  # merging tokens can swallow a node
            signals.append(Signal(row["type"], row["subtype"], tokens, node, edge, row["status"]))
    return signals


def set_signals(doc: Doc, signals: Iterable[Signal] | None) -> None:
    """Store the Doc's signals.

    signals: an empty list records that there are none, and None that the Doc has not been annotated
        with them.
    Raises RstError if a signal does not belong to exactly one node or secondary edge of the Doc, or
    if its names or tokens are not valid.
    """
    nodes, rows = NodeIndex(doc), []
    edges = set(map(nodes.edge_row, get_secondary_edges(doc)))
    for signal in _listed(signals, Signal):
        if (signal.node is None) == (signal.edge is None):
            raise RstError("A signal takes either a `node` or an `edge`.")
        edge = None if signal.edge is None else nodes.edge_row(signal.edge)
        if edge and edge not in edges:
            raise RstError("A signal's edge is not in doc._.secondary_edges. Set those first.")
        # The spans are checked one by one, since they may overlap: GUM lists some tokens twice.
        spans = [ordered(doc, [span], "signal token")[0] for span in _listed(signal.tokens, Span)]
        status = None if signal.status is None else checked_name(signal.status, "A status")
        rows.append(
            {
                "node": None if signal.node is None else list(nodes.extent(signal.node)),
                "edge": edge and list(edge),
                "type": checked_name(signal.type, "A signal's type"),
                "subtype": checked_name(signal.subtype, "A signal's subtype"),
                "tokens": sorted([span.start_char, span.end_char] for span in spans),
                "status": status,
            }
        )
    SIGNALS.set(doc, None if signals is None else rows)


@contextmanager
def keeping_annotations(doc: Doc) -> Iterator[None]:
    """Keep the Doc's signals and secondary edges while its tree is replaced inside this block.

    The new tree must contain the subtrees of the old one. If signals were stored, the connectives
    of newly predicted relations are added to them.
    """
    signals, edges = SIGNALS.get(doc), SECONDARY_EDGES.get(doc)
    yield
    SECONDARY_EDGES.set(doc, edges)
    if signals:
        SIGNALS.set(doc, signals)
        kept = get_signals(doc)
        markers = (span for signal in kept if signal.type in MARKERS for span in signal.tokens)
        taken = {token.i for span in markers for token in span}
        new = [s for s in predicted_signals(doc) if s.tokens[0].start not in taken]
        set_signals(doc, kept + new)


def _listed(items: Iterable[T] | None, kind: type[T]) -> list[T]:
    """Return the items as a list. Raises RstError unless each has the type `kind`."""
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


# Each edge is a row: the start and end of its source, those of its target, and its relation.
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
# rst2dep takes a signal's `source` for a position, not an id, so it reads a written file in the
# same way as the original only if these ids are kept.
ELEMENT_IDS: Layer[list[list[int]]] = Layer(
    "element_ids",
    formats=("json",),
    stands_on=(TREE,),
    unpack=lambda rows: [[int(start), int(end), int(name)] for start, end, name in rows],
)

"""The JSON form of signals and secondary edges, in which a node is its index in the "tree" list."""

import warnings
from collections.abc import Iterator, Sequence
from typing import TypeVar

from spacy.tokens import Doc

from ...errors import RstError
from ...tree.node import Node
from ..record import Json
from ..spans import extent_to_json, extents_from_json
from .nodes import NodeIndex, SecondaryEdge, Signal, edge_between, span_at

T = TypeVar("T")


def edges_to_json(doc: Doc, edges: Sequence[SecondaryEdge]) -> list[Json]:
    """Return a JSON object for each secondary edge of the Doc's tree."""
    nodes = NodeIndex(doc)
    return [
        {"source": nodes.number(source), "target": nodes.number(target), "relation": name}
        for source, target, name in edges
    ]


def signals_to_json(
    doc: Doc, signals: Sequence[Signal], edges: Sequence[SecondaryEdge]
) -> list[Json]:
    """Return a JSON object for each signal. One on an edge names it by its index in `edges`."""
    nodes = NodeIndex(doc)
    edge_numbers = {nodes.edge_row(edge): number for number, edge in enumerate(edges)}
    return [
        {
            "node": signal.node and nodes.number(signal.node),
            "edge": signal.edge and edge_numbers[nodes.edge_row(signal.edge)],
            "type": signal.type,
            "subtype": signal.subtype,
            "tokens": list(map(extent_to_json, signal.tokens)),
            **({"status": signal.status} if signal.status else {}),
        }
        for signal in signals
    ]


def edges_from_json(doc: Doc, document: Json) -> list[SecondaryEdge]:
    """Read a JSON document's secondary edges, for a Doc that already has its tree.

    An edge that does not join two nodes is left out, with a warning.
    """
    return _without_dangling(document, "secondary_edges", _edges(document, _nodes(doc, document)))


def signals_from_json(doc: Doc, document: Json) -> list[Signal]:
    """Read a JSON document's signals, for a Doc that already has its tree.

    A signal whose node, edge or tokens do not exist is left out, with a warning.
    """
    nodes = _nodes(doc, document)
    edges = dict(enumerate(_edges(document, nodes)))

    def signal(item: Json) -> Signal | None:
        node, edge = nodes.get(item.get("node", -1)), edges.get(item.get("edge", -1))
        extents = _tokens(item, document)
        if extents is None or not (node or edge):
            return None
        tokens = [span_at(doc, *extent) for extent in extents]
        return Signal(item["type"], item["subtype"], tokens, node, edge, item.get("status"))

    return _without_dangling(document, "signals", list(map(signal, document["signals"])))


def token_edges(document: Json) -> Iterator[int]:
    """Yield the character offsets at which a JSON document's signals need token boundaries."""
    for item in document["signals"]:
        for extent in _tokens(item, document) or ():
            yield from extent


def _nodes(doc: Doc, document: Json) -> dict[int, Node]:
    """Return the nodes that can carry a relation, by their index in the file.

    The file's order need not be pre-order, so they are matched by their offsets.
    """
    items, edus = document.get("tree") or [], extents_from_json(document, "edus")
    below: list[list[int]] = [[] for _ in items]  # the offsets of each one's children
    nodes, by_index = NodeIndex(doc), {}
    for index, item in reversed(list(enumerate(items))):
        offsets = below[index] or edus[item["edu"]]
        extent = min(offsets), max(offsets)
        if index:
            below[item["parent"]] += extent
        if (node := nodes.at(*extent)) and node is not nodes.virtual_root:
            by_index[index] = node
    return by_index


def _edges(document: Json, nodes: dict[int, Node]) -> list[SecondaryEdge | None]:
    return [
        edge_between(nodes.get(item["source"]), nodes.get(item["target"]), item["relation"])
        for item in document.get("secondary_edges") or ()
    ]


def _tokens(item: Json, document: Json) -> list[tuple[int, int]] | None:
    """Return the offsets of a signal's tokens, or None if one is outside the text or blank."""
    text = document["text"]
    try:
        extents = extents_from_json({**item, "text": text}, "tokens")
    except RstError:
        return None
    return extents if all(text[start:end].strip() for start, end in extents) else None


def _without_dangling(document: Json, field: str, items: Sequence[T | None]) -> list[T]:
    """Return the items that are not None, and warn of each that is."""
    name = document.get("id") or document["text"][:30]
    for index in (index for index, item in enumerate(items) if item is None):
        place = f"Document {name!r}, {field}[{index}]"
        warnings.warn(f"{place}: it points at nothing, and is left out.", stacklevel=1)
    return [item for item in items if item is not None]

"""Signals and secondary edges in JSON, where a node is its index in the tree's list."""

import warnings
from collections.abc import Iterator, Sequence
from typing import TypeVar

from spacy.tokens import Doc

from ...errors import RstError
from ...tree.node import Node
from ..record import Json
from ..spans import extent_to_json, extents_from_json
from .nodes import Nodes, SecondaryEdge, Signal, edge_between, extent_of, span_at

T = TypeVar("T")


def edges_to_json(doc: Doc, edges: Sequence[SecondaryEdge]) -> list[Json]:
    numbers = _numbers(Nodes(doc))
    return [
        {
            "source": numbers[extent_of(source)],
            "target": numbers[extent_of(target)],
            "relation": name,
        }
        for source, target, name in edges
    ]


def signals_to_json(
    doc: Doc, signals: Sequence[Signal], edges: Sequence[SecondaryEdge]
) -> list[Json]:
    nodes = Nodes(doc)
    numbers = _numbers(nodes)
    edge_numbers = {nodes.edge_row(edge): number for number, edge in enumerate(edges)}
    return [
        {
            "node": signal.node and numbers[extent_of(signal.node)],
            "edge": signal.edge and edge_numbers[nodes.edge_row(signal.edge)],
            "type": signal.type,
            "subtype": signal.subtype,
            "tokens": list(map(extent_to_json, signal.tokens)),
            **({"status": signal.status} if signal.status else {}),
        }
        for signal in signals
    ]


def edges_from_json(doc: Doc, document: Json) -> list[SecondaryEdge]:
    return _kept(document, "secondary_edges", _edges(document, _nodes(doc, document)))


def signals_from_json(doc: Doc, document: Json) -> list[Signal]:
    nodes = _nodes(doc, document)
    edges = dict(enumerate(_edges(document, nodes)))

    def signal(item: Json) -> Signal | None:
        node, edge = nodes.get(item.get("node", -1)), edges.get(item.get("edge", -1))
        extents = _tokens(item, document)
        if extents is None or not (node or edge):
            return None
        tokens = [span_at(doc, *extent) for extent in extents]
        return Signal(item["type"], item["subtype"], tokens, node, edge, item.get("status"))

    return _kept(document, "signals", list(map(signal, document["signals"])))


def token_edges(document: Json) -> Iterator[int]:
    for item in document["signals"]:
        for extent in _tokens(item, document) or ():
            yield from extent


def _numbers(nodes: Nodes) -> dict[tuple[int, int], int]:
    return {extent_of(node): number for number, node in enumerate(nodes.in_order)}


def _nodes(doc: Doc, document: Json) -> dict[int, Node]:
    """Those that can carry a relation, by their index in the file, which need not be pre-order."""
    items, edus = document.get("tree") or [], extents_from_json(document, "edus")
    below: list[list[int]] = [[] for _ in items]  # the offsets of each one's children
    nodes, found = Nodes(doc), {}
    for index, item in reversed(list(enumerate(items))):
        offsets = below[index] or edus[item["edu"]]
        extent = min(offsets), max(offsets)
        if index:
            below[item["parent"]] += extent
        if (node := nodes.at(*extent)) and node is not nodes.frame:
            found[index] = node
    return found


def _edges(document: Json, nodes: dict[int, Node]) -> list[SecondaryEdge | None]:
    return [
        edge_between(nodes.get(item["source"]), nodes.get(item["target"]), item["relation"])
        for item in document.get("secondary_edges") or ()
    ]


def _tokens(item: Json, document: Json) -> list[tuple[int, int]] | None:
    """None if one lies outside the text, or on whitespace."""
    text = document["text"]
    try:
        extents = extents_from_json({**item, "text": text}, "tokens")
    except RstError:
        return None
    return extents if all(text[start:end].strip() for start, end in extents) else None


def _kept(document: Json, field: str, items: Sequence[T | None]) -> list[T]:
    name = document.get("id") or document["text"][:30]
    for index in (index for index, item in enumerate(items) if item is None):
        place = f"Document {name!r}, {field}[{index}]"
        warnings.warn(f"{place}: it points at nothing, and is left out.", stacklevel=1)
    return [item for item in items if item is not None]

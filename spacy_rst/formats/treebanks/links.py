"""GUM's discourse dependencies, as both .rsd and CoNLL-U's `Discourse=` hold them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Doc

from ...doc.annotations import get_edus, get_tree
from ...doc.erst import (
    DM,
    SIGNALS,
    SecondaryEdge,
    Signal,
    extent_of,
    get_secondary_edges,
    get_signals,
)
from ...tree.dependencies import ROOT, Dependency, dependencies
from ...tree.node import Node, leaves, separate_roots
from ..source import Source
from .annotated import Annotations, Tokens, ranges_of
from .inventory import SHORT_NAMES, written_name
from .segments import Segment
from .units import Unit, check_parents

NUMBER = re.compile(r"\d{1,18}")
SIGNAL = re.compile(r"([^-]+)-(.{1,200}?)-(_|\d++(?:[,-]\d++)*+)(?:-([^-]*))?")
SEPARATOR = re.compile(r"(?<![- ])[;+]")  # GUM does not escape those among a marker's words
MARKERS = (DM, "orphan")  # their words stand in place of a subtype
LONG_NAMES = {short: name for name, short in SHORT_NAMES.items()}


class Edge(NamedTuple):
    """A secondary edge. A height counts the nodes above an EDU that have it as their head."""

    target: str
    relation: str = ""
    source_height: str = "0"
    target_height: str = "0"
    signals: str = "_"


@dataclass
class Link:
    """An EDU's attachment, as text. Its label ends in _m for a further nucleus."""

    head: str  # "0" for a root
    label: str
    order: str
    signals: str = "_"
    edges: list[Edge] = field(default_factory=list)
    place: str = ""


def roots_of(links: Mapping[str, Link], segments: Sequence[Segment], source: Source) -> list[Unit]:
    """links: by the EDUs' ids, in the order of their segments."""
    heads = {name: None if link.head == "0" else link.head for name, link in links.items()}
    check_parents(heads, {name: link.place for name, link in links.items()}, source)
    wholes = {name: Unit(link.place) for name, link in links.items()}  # with their dependents
    levels: dict[str, dict[int, list[Unit]]] = {name: defaultdict(list) for name in links}
    for name, link in links.items():
        if heads[name]:
            whole = wholes[name]
            whole.role = "nucleus" if link.label.endswith("_m") else "satellite"
            whole.relation = re.sub("_[mr]$", "", link.label)
            if whole.relation in ("", "_"):
                raise source.error(link.place, "it has a head but no relation.")
            levels[link.head][int(link.order) if NUMBER.fullmatch(link.order) else 0].append(whole)
    for (name, link), segment in zip(links.items(), segments, strict=True):
        unit = Unit(link.place, segment=segment)
        for _, dependents in sorted(levels[name].items()):
            nuclei = (other.relation for other in dependents if other.role == "nucleus")
            unit.relation = next(nuclei, unit.relation)
            unit = Unit(link.place, children=[unit, *dependents])
        wholes[name].children.append(unit)
    return [wholes[name] for name in links if not heads[name]]


def read_annotations(
    links: Mapping[str, Link], tokens: Tokens, source: Source, *, short: bool = False
) -> None:
    """links: those of the Doc's EDUs, in order. With `short`, signals are abbreviated."""
    if not any(link.edges or link.signals != "_" for link in links.values()):
        return
    headed = dict(zip(links, _headed(tokens.doc), strict=True))
    found = Annotations(tokens, source)
    long_names: dict[str, str] = LONG_NAMES if short else {}

    def node_at(name: str, height: str) -> Node | None:
        nodes = headed.get(name, [])
        return nodes[int(height)] if NUMBER.fullmatch(height) and int(height) < len(nodes) else None

    def add_signals(place: str, owner: Node | SecondaryEdge | None, listed: str) -> None:
        for written in SEPARATOR.split(listed) if listed != "_" else ():
            if signal := SIGNAL.fullmatch(written):
                type, subtype = (
                    long_names.get(name, name) for name in map(str, signal.group(1, 2))
                )
                rest = ["" if part == "_" else part for part in signal.groups("")[2:]]
                found.add_signal(place, owner, [type, type if type in MARKERS else subtype, *rest])
            else:
                cause = f"({written[:30]!r}) is not written as type-subtype-tokens"
                found.leave_out(place, "signal", cause)

    for name, link in links.items():
        add_signals(link.place, headed[name][-1] if headed[name] else None, link.signals)
        for edge in link.edges:
            ends = node_at(name, edge.source_height), node_at(edge.target, edge.target_height)
            if added := found.add_edge(link.place, ends, edge.relation):
                add_signals(link.place, added, edge.signals)
    found.store()


def links_of(tokens: Tokens, *, short: bool = False) -> list[Link]:
    """A Link an EDU. With `short`, signals are abbreviated as in `Discourse=`."""
    doc = tokens.doc
    if get_tree(doc) is None:
        rows = [Dependency(number, "") for number, _ in enumerate(get_edus(doc), 1)]
    else:
        rows = dependencies(doc)
    own_signals, edges = get_signals(doc), get_secondary_edges(doc)
    addresses, stand_ins = (_addresses(doc), _stand_ins(doc)) if own_signals or edges else ({}, {})
    signals: dict[object, list[str]] = defaultdict(list)  # by EDU or edge
    for signal in own_signals:
        owner: object = signal.edge
        if signal.node:
            extent = extent_of(signal.node)
            owner, _ = addresses[stand_ins.get(extent, extent)]
        signals[owner].append(_written(signal, tokens, short))
    separator, links = "+" if short else ";", []
    for edu, row in enumerate(rows):
        name = " ".join(written_name(row.relation).split())
        label = f"{name}_{'m' if row.multinuclear else 'r'}" if row.head else ROOT
        links.append(
            Link(str(row.head), label, str(row.order), separator.join(signals[edu]) or "_")
        )
    for edge in edges:
        source, source_height = addresses[extent_of(edge.source)]
        target, target_height = addresses[extent_of(edge.target)]
        heights = str(source_height), str(target_height)
        listed = separator.join(sorted(signals[edge])) or "_"
        links[source].edges.append(Edge(str(target + 1), plain(edge.relation), *heights, listed))
    return links


def _addresses(doc: Doc) -> dict[tuple[int, int], tuple[int, int]]:
    """By each node's extent: the index of its head EDU, and its height above that."""
    return {
        extent_of(node): (edu, height)
        for edu, nodes in enumerate(_headed(doc))
        for height, node in enumerate(nodes)
    }


def dropped(doc: Doc) -> list[str]:
    """A head's own relation has no column, and a marker's words stand in place of its subtype."""
    root, lost = get_tree(doc), []
    rows = (
        [child.relation for child in node.children if child.role == "nucleus"]
        for node in (root.walk() if root else ())
    )
    if any(len(set(labels[:2])) > 1 for labels in rows):
        lost.append("the label of the first of several nuclei where theirs differ")
    if any(
        row["type"] in MARKERS and row["subtype"] != row["type"] for row in SIGNALS.get(doc) or ()
    ):
        lost.append("the subtypes of dm and orphan signals")
    return lost


def _headed(doc: Doc) -> list[list[Node]]:
    """For each EDU, the nodes that have it as their head, from itself upwards."""
    root = get_tree(doc)
    if root is None:
        return [[] for _ in get_edus(doc)]
    above = {
        id(_first_nucleus(node)): node
        for tree in separate_roots(root)
        for node in tree.walk()
        if node.children
    }
    chains = [[leaf] for leaf in leaves(root)]
    for nodes in chains:
        while id(nodes[-1]) in above:
            nodes.append(above[id(nodes[-1])])
    return chains


def _stand_ins(doc: Doc) -> dict[tuple[int, int], tuple[int, int]]:
    """A first nucleus has no row for its relation, so its signals go to a sibling that has."""
    root, found = get_tree(doc), {}
    for tree in separate_roots(root) if root else ():
        for node in (node for node in tree.walk() if node.children):
            first = _first_nucleus(node)
            others = [child for child in node.children if child is not first]
            sibling = next((child for child in others if child.role == "nucleus"), others[0])
            found[extent_of(first)] = extent_of(sibling)
    return found


def _first_nucleus(node: Node) -> Node:
    return next(child for child in node.children if child.role == "nucleus")


def _written(signal: Signal, tokens: Tokens, short: bool) -> str:
    type, subtype = (
        SHORT_NAMES.get(name, name) if short else name for name in (signal.type, signal.subtype)
    )
    if signal.type in MARKERS and signal.tokens:
        subtype = " ".join(span.text for span in signal.tokens).lower()
    type, subtype, status = (
        plain(name).replace("-", "_")[:200] for name in (type, subtype, signal.status or "_")
    )
    return f"{type}-{subtype}-{ranges_of(tokens.numbers(signal.tokens)) or '_'}-{status}"


def plain(name: str) -> str:
    """The notation cannot quote its own separators."""
    return re.sub("[:;+|]", "_", " ".join(name.split()))

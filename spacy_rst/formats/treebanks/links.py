"""GUM's notation for discourse dependencies, which .rsd and CoNLL-U's `Discourse=` share."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Doc

from ...doc.annotations import get_edus, get_tree
from ...doc.dependencies import ROOT, Dependency, dependencies
from ...doc.erst import (
    MARKERS,
    SIGNALS,
    Extent,
    SecondaryEdge,
    Signal,
    extent_of,
    get_secondary_edges,
    get_signals,
)
from ...tree.node import Node, inner_nodes, leaves, nuclei_of
from ..source import Source
from .annotated import AnnotationReader, Tokens, ranges_of
from .inventory import SHORT_NAMES, written_name
from .segments import Segment
from .units import Unit, check_parents

NUMBER = re.compile(r"\d{1,18}")
SIGNAL = re.compile(r"([^-]+)-(.{1,200}?)-(_|\d++(?:[,-]\d++)*+)(?:-([^-]*))?")
SEPARATOR = re.compile(r"(?<![- ])[;+]")  # GUM does not escape those among a marker's words
LONG_NAMES = {short: name for name, short in SHORT_NAMES.items()}


class Edge(NamedTuple):
    """A secondary edge as a file writes it, on the link of its source's head EDU.

    target: the id of its target's head EDU.
    source_height, target_height: how many nodes above its head EDU each end is. Only nodes with
        that EDU as their head count.
    signals: the edge's signals, or "_" for none.
    """

    target: str
    relation: str = ""
    source_height: str = "0"
    target_height: str = "0"
    signals: str = "_"


@dataclass
class Link:
    """The attachment of one EDU, in the strings that a file has.

    head: the id of the EDU that it depends on, or "0" for a root.
    label: the relation, which ends in _m for a further nucleus and in _r for a satellite.
    order: the height above the head at which it attaches.
    signals: the relation's signals, or "_" for none.
    place: where the file has it, for messages.
    """

    head: str
    label: str
    order: str
    signals: str = "_"
    edges: list[Edge] = field(default_factory=list)
    place: str = ""


def roots_of(links: Mapping[str, Link], segments: Sequence[Segment], source: Source) -> list[Unit]:
    """Build the trees that the links describe, and return their roots.

    links: by EDU id, in the order of `segments`.
    Raises RstError if a head is missing, the heads form a cycle, or a link has no relation.
    """
    heads = {name: None if link.head == "0" else link.head for name, link in links.items()}
    check_parents(heads, {name: link.place for name, link in links.items()}, source)
    subtrees = {name: Unit(link.place) for name, link in links.items()}  # EDUs with dependents
    levels: dict[str, dict[int, list[Unit]]] = {name: defaultdict(list) for name in links}
    for name, link in links.items():
        if heads[name]:
            subtree = subtrees[name]
            subtree.role = "nucleus" if link.label.endswith("_m") else "satellite"
            subtree.relation = re.sub("_[mr]$", "", link.label)
            if subtree.relation in ("", "_"):
                raise source.error(link.place, "it has a head but no relation.")
            levels[link.head][int(link.order) if NUMBER.fullmatch(link.order) else 0].append(
                subtree
            )
    for (name, link), segment in zip(links.items(), segments, strict=True):
        unit = Unit(link.place, segment=segment)
        for _, dependents in sorted(levels[name].items()):
            nuclei = (other.relation for other in dependents if other.role == "nucleus")
            unit.relation = next(nuclei, unit.relation)
            unit = Unit(link.place, children=[unit, *dependents])
        subtrees[name].children.append(unit)
    return [subtrees[name] for name in links if not heads[name]]


def read_annotations(
    links: Mapping[str, Link], tokens: Tokens, source: Source, *, short: bool = False
) -> None:
    """Read the links' signals and secondary edges into `tokens.doc`, which has its tree.

    links: one for each of the Doc's EDUs, in order, by id.
    short: whether signal types are abbreviated, as in `Discourse=`.
    """
    if not any(link.edges or link.signals != "_" for link in links.values()):
        return
    chains = dict(zip(links, _head_chains(tokens.doc), strict=True))
    reader = AnnotationReader(tokens, source)
    long_names: dict[str, str] = LONG_NAMES if short else {}

    def node_at(name: str, height: str) -> Node | None:
        nodes = chains.get(name, [])
        return nodes[int(height)] if NUMBER.fullmatch(height) and int(height) < len(nodes) else None

    def add_signals(place: str, owner: Node | SecondaryEdge | None, listed: str) -> None:
        for written in SEPARATOR.split(listed) if listed != "_" else ():
            if signal := SIGNAL.fullmatch(written):
                type, subtype = (long_names.get(name, name) for name in signal.groups("")[:2])
                rest = ["" if part == "_" else part for part in signal.groups("")[2:]]
                reader.add_signal(place, owner, [type, type if type in MARKERS else subtype, *rest])
            else:
                cause = f"({written[:30]!r}) is not written as type-subtype-tokens"
                reader.skip(place, "signal", cause)

    for name, link in links.items():
        add_signals(link.place, chains[name][-1] if chains[name] else None, link.signals)
        for edge in link.edges:
            ends = node_at(name, edge.source_height), node_at(edge.target, edge.target_height)
            if added := reader.add_edge(link.place, ends, edge.relation):
                add_signals(link.place, added, edge.signals)
    reader.store()


def links_of(tokens: Tokens, *, short: bool = False) -> list[Link]:
    """Return a Link for each EDU of `tokens.doc`. If it has no tree, each EDU is a root.

    short: whether to abbreviate signal types, as in `Discourse=`.
    """
    doc = tokens.doc
    if root := get_tree(doc):
        rows = dependencies(root)
    else:
        rows = [Dependency(number, "") for number, _ in enumerate(get_edus(doc), 1)]
    doc_signals, edges = get_signals(doc), get_secondary_edges(doc)
    addresses, carriers = (
        (_addresses(doc), _signal_carriers(doc)) if doc_signals or edges else ({}, {})
    )
    signals: dict[object, list[str]] = defaultdict(list)  # by EDU or edge
    for signal in doc_signals:
        owner: object = signal.edge
        if signal.node:
            extent = extent_of(signal.node)
            owner, _ = addresses[carriers.get(extent, extent)]
        signals[owner].append(_format_signal(signal, tokens, short))
    separator, links = "+" if short else ";", []
    for edu, row in enumerate(rows):
        name = " ".join(written_name(row.relation).split())
        label = f"{name}_{'m' if row.multinuclear else 'r'}" if row.head else ROOT
        listed = separator.join(signals[edu]) or "_"
        links.append(Link(str(row.head), label, str(row.order), listed))
    for edge in edges:
        source, source_height = addresses[extent_of(edge.source)]
        target, target_height = addresses[extent_of(edge.target)]
        heights = str(source_height), str(target_height)
        listed = separator.join(sorted(signals[edge])) or "_"
        links[source].edges.append(Edge(str(target + 1), escaped(edge.relation), *heights, listed))
    return links


def _addresses(doc: Doc) -> dict[Extent, tuple[int, int]]:
    """Return, by each node's extent, the index of its head EDU and its height above that."""
    return {
        extent_of(node): (edu, height)
        for edu, nodes in enumerate(_head_chains(doc))
        for height, node in enumerate(nodes)
    }


def dropped(doc: Doc) -> list[str]:
    """Name what this notation loses of a Doc's tree and signals.

    It has no column for a head's own relation, and it writes a marker's words in place of its
    subtype.
    """
    lost = []
    leading_nuclei = (nuclei_of(node)[:2] for node in inner_nodes(get_tree(doc)))
    if any(nuclei[0].relation != nuclei[-1].relation for nuclei in leading_nuclei):
        lost.append("the label of the first of several nuclei where theirs differ")
    markers = (row for row in SIGNALS.get(doc) or () if row["type"] in MARKERS)
    if any(row["subtype"] != row["type"] for row in markers):
        lost.append("the subtypes of dm and orphan signals")
    return lost


def _head_chains(doc: Doc) -> list[list[Node]]:
    """Return, for each EDU, the nodes that have it as their head, from the EDU upwards."""
    root = get_tree(doc)
    if root is None:
        return [[] for _ in get_edus(doc)]
    above = {id(nuclei_of(node)[0]): node for node in inner_nodes(root)}
    chains = [[leaf] for leaf in leaves(root)]
    for nodes in chains:
        while id(nodes[-1]) in above:
            nodes.append(above[id(nodes[-1])])
    return chains


def _signal_carriers(doc: Doc) -> dict[Extent, Extent]:
    """Map the extent of each first nucleus to that of the sibling that takes its signals.

    A first nucleus has no row for its relation, so its signals go to a sibling that has one.
    """
    carriers = {}
    for node in inner_nodes(get_tree(doc)):
        first, *further = nuclei_of(node)
        siblings = further or [child for child in node.children if child is not first]
        carriers[extent_of(first)] = extent_of(siblings[0])
    return carriers


def _format_signal(signal: Signal, tokens: Tokens, short: bool) -> str:
    """Write a signal as type-subtype-tokens-status. A marker has its words for a subtype."""
    type, subtype = (
        SHORT_NAMES.get(name, name) if short else name for name in (signal.type, signal.subtype)
    )
    if signal.type in MARKERS and signal.tokens:
        subtype = " ".join(span.text for span in signal.tokens).lower()
    type, subtype, status = (
        escaped(name).replace("-", "_")[:200] for name in (type, subtype, signal.status or "_")
    )
    return f"{type}-{subtype}-{ranges_of(tokens.numbers(signal.tokens)) or '_'}-{status}"


def escaped(name: str) -> str:
    """Replace the notation's separators in a name by "_", since it cannot quote them."""
    return re.sub("[:;+|]", "_", " ".join(name.split()))

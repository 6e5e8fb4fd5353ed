"""What .rs4 adds to .rs3: signals, their types, and secondary edges."""

from collections import Counter
from collections.abc import Callable, Mapping

from lxml import etree
from spacy.tokens import Doc

from ...doc.annotations import get_edus, get_tree, set_tree
from ...doc.erst import ELEMENT_IDS, SIGNAL_TYPES, extent_of, get_secondary_edges, get_signals
from ...tree.node import UNATTACHED, Node, join
from ...tree.partial import anchor_of
from ..source import Source
from .annotated import AnnotationReader, Tokens, read_connectives
from .inventory import header_signal_types
from .links import NUMBER
from .spacing import has_no_words, tokens_of
from .units import Unit


def read_annotations(
    xml: etree._Element,
    doc: Doc,
    token_sizes: list[int] | None,
    contents: Mapping[str, Unit],
    carriers: Mapping[str, Unit],
    source: Source,
) -> None:
    """Read the signal types, secondary edges and signals of a file into its Doc.

    Discourse markers become the Doc's connectives too. Element ids that are numbers, but not 1, 2,
    3 and so on, are stored for `restore_ids`.

    token_sizes: what `spacing.remove_added_spaces` returned.
    contents: by element id, the unit without its satellites. Edges refer to these.
    carriers: by element id, the unit that has the element's relation. Signals refer to these.
    """
    declared = {
        sig.get("type", ""): list(filter(None, sig.get("subtypes", "").split(";")))
        for sig in xml.iter("{*}sig")
    }
    SIGNAL_TYPES.set(doc, declared or None)
    edges, signals = list(xml.iter("{*}secedge")), list(xml.iter("{*}signal"))
    if not edges and not signals:
        return
    edus = get_edus(doc)
    if edus and not get_tree(doc):  # bare EDUs need nodes to hold what was left on them
        set_tree(doc, join([Node(edu, (), "nucleus", UNATTACHED) for edu in edus]))
    nodes = {extent_of(node): node for node in root.walk()} if (root := get_tree(doc)) else {}

    def node_of(unit: Unit | None) -> Node | None:
        if unit is None or not unit.is_contiguous:
            return None
        return nodes.get((edus[unit.first].start_char, edus[unit.last].end_char))

    def content_of(name: str) -> Node | None:
        return (node := node_of(contents.get(name))) and anchor_of(node)

    reader = AnnotationReader(tokens_of(doc, token_sizes), source)
    edges_by_id = {}
    for edge in edges:
        ids = [edge.get(key, "").strip() for key in ("source", "target")]
        ends = list(map(content_of, ids))
        added = reader.add_edge(f"line {edge.sourceline}", ends, edge.get("relname", "").strip())
        edges_by_id[edge.get("id", "-".join(ids)).strip()] = added
    for signal in signals:
        name = signal.get("source", "").strip()
        fields = [signal.get(key, "") for key in ("type", "subtype", "tokens", "status")]
        owner = edges_by_id.get(name) or node_of(carriers.get(name))
        reader.add_signal(f"line {signal.sourceline}", owner, fields)
    reader.store()
    if token_sizes or not has_no_words(doc):
        read_connectives(doc)
    if all(map(NUMBER.fullmatch, contents)):
        numbers = [int(name) for name in contents]
        if numbers != list(range(1, len(numbers) + 1)):
            pairs = zip(map(content_of, contents), numbers, strict=True)
            ELEMENT_IDS.set(doc, [[*extent_of(node), number] for node, number in pairs if node])


def restore_ids(body: etree._Element, doc: Doc, ids: dict[tuple[int, int], str]) -> None:
    """Give the elements of `body` the ids and the order that they had in the Doc's file.

    Nothing changes unless the stored ids and the elements correspond one to one.

    ids: the id of each node's element, by the node's extent. It is updated too.
    """
    rows = ELEMENT_IDS.get(doc) or []
    names = {ids.get((start, end)): str(number) for start, end, number in rows}
    elements = {element.get("id"): element for element in body}
    if names.keys() != elements.keys() or len(set(names.values())) < len(rows):
        return
    body[:] = [elements[name] for name in names]
    for element in body:
        for key in {"id", "parent"} & set(element.attrib):
            element.set(key, names[element.get(key)])
    ids.update({extent: names[name] for extent, name in ids.items()})


def add_annotations(
    xml: etree._Element,
    tokens: Tokens,
    ids: Mapping[tuple[int, int], str],
    xml_safe: Callable[[str], str],
) -> None:
    """Add the signal types, secondary edges and signals of `tokens.doc` to its .rs3 file's XML.

    ids: the id of each node's element, by the node's extent.
    xml_safe: replaces the characters that XML cannot hold.
    """

    def add(parent: etree._Element, tag: str, **values: str | None) -> etree._Element:
        given = {key: xml_safe(value) for key, value in values.items() if value is not None}
        return etree.SubElement(parent, tag, given)

    (header, body), doc = xml, tokens.doc
    edges, signals = get_secondary_edges(doc), get_signals(doc)
    if signals or SIGNAL_TYPES.get(doc):
        parent = add(header, "sigtypes")
        for type, subtypes in header_signal_types(doc, signals).items():
            add(parent, "sig", type=type, subtypes=";".join(subtypes))
    edge_ids: dict[object, str] = {}
    uses: Counter[str] = Counter()
    parent = add(body, "secedges") if edges else body
    for edge in edges:
        ends = {"source": ids[extent_of(edge.source)], "target": ids[extent_of(edge.target)]}
        uses[name := "-".join(ends.values())] += 1
        edge_ids[edge] = name if uses[name] == 1 else f"{name}-{uses[name]}"
        add(parent, "secedge", id=edge_ids[edge], **ends, relname=edge.relation)
    if signals:
        parent = add(body, "signals")
        for signal in signals:
            add(
                parent,
                "signal",
                source=ids[extent_of(signal.node)] if signal.node else edge_ids[signal.edge],
                type=signal.type,
                subtype=signal.subtype,
                tokens=",".join(map(str, tokens.numbers(signal.tokens))),
                status=signal.status,
            )

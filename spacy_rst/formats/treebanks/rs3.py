"""The .rs3 and .rs4 formats, which are the XML of RSTTool and rstWeb.

A satellite names its nucleus as its parent, and a nucleus names the group above it. What .rs4 adds
is in the module `rs4`.
"""

import codecs
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from lxml import etree
from spacy.tokens import Doc

from ...doc.annotations import PREDICTED, RELATIONS, get_tree, is_predicted
from ...doc.erst import Extent, extent_of
from ...tree.inventory import Inventory
from ...tree.node import SPAN, UNATTACHED, Node, fold, separate_roots, without_nodes
from ...tree.partial import awaited_relation
from ..source import Source
from . import rs4
from .inventory import header_relations, written_names
from .lists import predicted_links
from .paragraphs import paragraphs_of, restore_paragraphs
from .segments import Segment
from .spacing import remove_added_spaces, spaced_segments
from .units import Unit, assemble, check_parents

BARE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.DOTALL
)
NOT_LIKE_ASCII = re.compile(rb"[\0\x1b]")  # in such encodings, the byte of "&" can be half a letter
OUTSIDE_SEGMENTS = etree.XPath(
    "//*[local-name()='body']//text()[normalize-space()][not(ancestor::*[local-name()='segment'])]"
)
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# This comment stands before <rst>. An annotation tool's export does not have it.
PREDICTED_NOTE = " spacy-rst: a model made this tree. Delete this line when it is corrected. "


@dataclass
class Element:
    """A <segment> or a <group> of the file.

    place: where the file has it, for messages.
    kind: "segment", or the group's type.
    marked_nucleus: whether it or its <rel> has role="nucleus". That attribute is our own, for cases
        where the relation's name does not tell the role.
    dependents: the ids of the elements that name it as their parent.
    """

    place: str
    kind: str
    parent: str | None
    relation: str
    segment: Segment | None
    marked_nucleus: bool
    dependents: list[str] = field(default_factory=list)


def read(source: Source) -> list[Doc]:
    """Read an .rs3 or .rs4 file as one Doc.

    Raises RstError if the XML is broken or declares entities, or if its elements form no trees.
    """
    xml = _parsed(source)
    elements = _elements(xml, source)
    types = defaultdict(set)
    for rel in xml.iter("{*}rel"):
        types[rel.get("name", "").strip()].add(rel.get("type", "schema").lower())
    _check_declared(xml, elements.values(), types, source)
    segments = [element.segment for element in elements.values() if element.segment]
    restore_paragraphs(segments, source)
    token_sizes = remove_added_spaces(segments)
    subtrees = _subtrees(elements, dict(types), source)
    contents = {name: whole.children[0] for name, whole in subtrees.items()}
    roots = [subtrees[name] for name, element in elements.items() if not element.parent]
    doc = assemble(segments, roots, source)
    notes = (comment.text for comment in xml.itersiblings(etree.Comment, preceding=True))
    PREDICTED.set(doc, True if PREDICTED_NOTE in notes and get_tree(doc) else None)
    satellite, multinuclear = (
        [name for name in types if name and kind in types[name]] for kind in ("rst", "multinuc")
    )
    RELATIONS.set(doc, Inventory.of(satellite, multinuclear) if satellite or multinuclear else None)
    carriers = {
        name: subtrees[name] if element.parent and element.relation != SPAN else contents[name]
        for name, element in elements.items()
    }
    rs4.read_annotations(xml, doc, token_sizes, contents, carriers, source)
    return [doc]


def read_paragraphs(source: Source) -> list[str]:
    """Return the text of each paragraph of a file, without whitespace, and build no Doc."""
    nodes = _parsed(source).iter("{*}segment")
    return paragraphs_of([Segment("".join(node.itertext())) for node in nodes])


def write(doc: Doc, *, annotated: bool = False) -> bytes:
    """Return a Doc as an .rs3 file, or with `annotated` as an .rs4 file.

    Raises RstError if the Doc has text but no EDUs.
    """
    xml = etree.Element("rst")
    relations = etree.SubElement(etree.SubElement(xml, "header"), "relations")
    inventory = header_relations(doc)
    for kind, names in (("rst", inventory.satellite), ("multinuc", inventory.multinuclear)):
        for name in sorted(names):
            etree.SubElement(relations, "rel", name=_xml_safe(name), type=kind)
    body = etree.SubElement(xml, "body")
    texts, tokens = spaced_segments(doc)
    for number, text in enumerate(texts, 1):
        etree.SubElement(body, "segment", id=str(number)).text = _xml_safe(text)
    ids = {}
    if root := get_tree(doc):
        links = predicted_links(doc, root)
        ids = _add_groups(body, without_nodes(root, links) if links else root, inventory)
        for link in reversed(links):  # its first member takes its signals
            ids[extent_of(link)] = ids[extent_of(link.children[0])]
    if annotated:
        rs4.restore_ids(body, doc, ids)
        rs4.add_annotations(xml, tokens, ids, _xml_safe)
    etree.indent(xml, "\t")
    note = f"<!--{PREDICTED_NOTE}-->\n" if is_predicted(doc) else ""
    content = etree.tostring(xml, encoding="unicode")
    return f"<?xml version='1.0' encoding='UTF-8'?>\n{note}{content}\n".encode()


def _parsed(source: Source) -> etree._Element:
    """Parse the XML, allowing bare ampersands, and refuse a file from which text would be lost."""
    data = b"" if source.encoding else source.path.read_bytes()
    if not source.encoding and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        source = replace(source, encoding="utf-16")
    data = source.text().encode() if source.encoding else data
    data, end, rest = data.partition(b"</rst>")
    if b"<" in rest or not rest.strip():  # for the XML parser to judge
        data += end + rest
    else:
        data += end
        line = 1 + data.count(b"\n")
        source.warn(f"line {line}", "the text after </rst> is left out.")
    # Real files hold bare ampersands, after which a recovering parser would drop text.
    repaired = BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", data)
    for attempt in (data,) if NOT_LIKE_ASCII.search(data) else (data, repaired):
        parser = etree.XMLParser(
            encoding="utf-8" if source.encoding else None,
            resolve_entities=False,
            no_network=True,
            remove_pis=True,
        )
        try:
            xml = etree.fromstring(attempt, parser)
            break
        except (etree.XMLSyntaxError, OSError):
            fault = parser.error_log.filter_from_errors()[0]
    else:
        if fault.type_name == "ERR_INVALID_ENCODING":
            raise source.encoding_error(f"line {fault.line}")
        raise source.error(f"line {fault.line}", f"this is not well-formed XML: {fault.message}.")
    etree.strip_tags(xml, etree.Comment)
    dtd = xml.getroottree().docinfo.internalDTD
    if (dtd is not None and dtd.entities()) or next(xml.iter(etree.Entity), None) is not None:
        raise source.error("DOCTYPE", "XML entities are not expanded. Write their text in place.")
    if etree.QName(xml).localname != "rst":
        raise source.error(f"line {xml.sourceline}", f"expected <rst>, found <{xml.tag}>.")
    if stray := OUTSIDE_SEGMENTS(xml):
        raise source.error(
            f"line {stray[0].getparent().sourceline}",
            f"the text {stray[0].strip()[:30]!r} stands outside any <segment>. Put it in one.",
        )
    return xml


def _elements(xml: etree._Element, source: Source) -> dict[str, Element]:
    """Return the segments and groups by id, in the file's order, after checking their parents."""
    elements: dict[str, Element] = {}
    nuclear = {rel.get("name") for rel in xml.iter("{*}rel") if rel.get("role") == "nucleus"}
    for node in xml.iter("{*}segment", "{*}group"):
        tag = etree.QName(node).localname
        name, parent, relation = (node.get(key, "").strip() for key in ("id", "parent", "relname"))
        place = f"line {node.sourceline}, {tag} {name}".strip()
        if not name:
            raise source.error(place, "it has no id.")
        if parent == name:
            source.warn(place, "it names itself as its parent, and is read as having none.")
            parent = ""
        if parent and not relation:
            raise source.error(place, "it has a parent but no relname.")
        if next(node.iterancestors("{*}segment"), None) is not None:
            raise source.error(place, "it stands inside a segment. Close that one first.")
        segment = Segment("".join(node.itertext())) if tag == "segment" else None
        kind = tag if segment else node.get("type", SPAN).lower()
        relation = SPAN if relation.lower() == SPAN else relation
        marked = relation in nuclear or node.get("role") == "nucleus"
        element = Element(place, kind, parent or None, relation, segment, marked)
        first = elements.setdefault(name, element)
        # A repeated group says nothing new, but a repeated segment could be more text.
        if first is not element and (segment or replace(element, place=first.place) != first):
            raise source.error(place, f"duplicate id, first used at {first.place}.")
    parents = {name: element.parent for name, element in elements.items()}
    check_parents(parents, {name: element.place for name, element in elements.items()}, source)
    for name, parent_name in parents.items():
        if parent_name:
            elements[parent_name].dependents.append(name)
    return elements


def _check_declared(
    xml: etree._Element, elements: Iterable[Element], names: Iterable[str], source: Source
) -> None:
    """Warn once of each relation that is used but is missing from the header's `names`."""
    declared = {name.lower() for name in names}
    uses = [(element.relation, element.place) for element in elements if element.parent]
    for edge in xml.iter("{*}secedge"):
        uses.append((edge.get("relname", "").strip(), f"line {edge.sourceline}"))
    places: dict[str, str] = {}
    for relation, place in uses:
        if declared and relation and relation.lower() not in declared | {SPAN}:
            places.setdefault(relation, place)
    for relation, place in places.items():
        source.warn(place, f"the relation {relation!r} is not in the header. Is it misspelt?")


def _subtrees(
    elements: dict[str, Element], types: dict[str, set[str]], source: Source
) -> dict[str, Unit]:
    """Return, by id, a unit for each element together with its satellites.

    The first child of that unit is the element's own content: its text, or its nuclei.

    types: for each relation, the types that the header declares, such as "rst" and "multinuc".
    """
    types = {name.lower(): kinds for name, kinds in types.items()} | types
    subtrees = {name: Unit(item.place, relation=item.relation) for name, item in elements.items()}
    guessed = []
    for name, element in elements.items():
        dependents = [elements[dependent] for dependent in element.dependents]
        nuclear, doubtful = _nuclear_relations(element.kind, dependents, types)
        guessed += [other for other in element.dependents if elements[other].relation in doubtful]
        content = Unit(element.place, segment=element.segment)
        subtrees[name].children.append(content)
        for dependent in (subtrees[dependent] for dependent in element.dependents):
            if dependent.relation in nuclear:
                content.children.append(dependent)
            else:
                dependent.role = "satellite"
                subtrees[name].children.append(dependent)
        if element.kind == "multinuc" and len(content.children) == 1:
            content.lacks_member = "multinuc" in types.get(content.children[0].relation.lower(), ())
    if guessed:
        first = subtrees[guessed[0]]
        source.warn(
            first.place,
            f"{first.relation!r} could mark a satellite of its group or one more nucleus, and is "
            f"read as a {first.role} ({len(guessed)} like it in all). To settle it, declare the "
            'relation with one type only, or give its <rel> the attribute role="nucleus".',
        )
    return subtrees


def _nuclear_relations(
    kind: str, dependents: list[Element], types: dict[str, set[str]]
) -> tuple[set[str], set[str]]:
    """Decide which of the relations that point to one element mark its nuclei.

    kind: that element's kind.
    Returns the relations that are read as marking nuclei, and those whose reading is a guess.
    """
    if kind == "segment":
        return set(), set()
    counts = Counter(dependent.relation for dependent in dependents)
    declared = {name: types.get(name) or types.get(name.lower(), set()) for name in counts}
    declared |= {other.relation: {"multinuc"} for other in dependents if other.marked_nucleus}
    parts = {name for name in counts if name == SPAN or declared[name] == {"schema"}}
    if kind == SPAN and parts:
        return parts, set()
    certain = parts | {name for name in counts if declared[name] == {"multinuc"}}
    # A name of both types, or of none, marks a satellite if it stands alone beside real nuclei.
    possible = {name for name in counts if declared[name] != {"rst"}}
    likely = certain | {name for name in possible if counts[name] > 1}
    nuclei = sum(counts[name] for name in likely)
    if kind in (SPAN, "multinuc") and nuclei > 1:
        dispensable = {name for name in likely if nuclei - counts[name] > 1}
        return likely, (possible - likely | dispensable) - certain
    return possible or set(counts), set()


def _add_groups(body: etree._Element, root: Node, inventory: Inventory) -> dict[Extent, str]:
    """Add a tree's groups to a <body> that holds its segments, and link them all.

    Returns the id of each node's element, by the node's extent.
    """
    multinuclear = inventory.multinuclear
    ambiguous = multinuclear.intersection(inventory.satellite)
    declarations = {rel.get("name"): rel for rel in body.iterfind("..//rel[@type='multinuc']")}
    segments: Iterator[etree._Element] = iter(list(body))
    ids = map(str, count(len(body) + 1))

    def attach(child: etree._Element, parent: etree._Element, relation: str) -> None:
        child.attrib.update({"parent": parent.get("id"), "relname": _xml_safe(relation)})

    def group(kind: str, members: list[tuple[etree._Element, str]]) -> etree._Element:
        element = etree.SubElement(body, "group", id=next(ids), type=kind)
        for member, relation in members:
            attach(member, element, relation)
        return element

    def element_for(node: Node, parts: list[etree._Element]) -> etree._Element:
        if not parts:
            return next(segments)
        by_role = defaultdict(list)
        for child, part, name in zip(node.children, parts, written_names(node), strict=True):
            if (child.role, name) != ("satellite", UNATTACHED):  # that stays without a parent
                by_role[child.role].append((part, name))
        if relation := awaited_relation(node):
            return group("multinuc", [(by_role["nucleus"][0][0], relation)])
        nuclei, satellites = by_role["nucleus"], by_role["satellite"]
        nucleus = group("multinuc", nuclei) if len(nuclei) > 1 else nuclei[0][0]
        if len(nuclei) > 2 and len({name for _, name in nuclei}) > 1:
            # Marked in the header, as rstWeb drops the parent of a group with a fifth attribute.
            for name in ambiguous.intersection(name for _, name in nuclei):
                declarations[_xml_safe(name)].set("role", "nucleus")
        if nucleus.get("type") == "multinuc" and any(n in multinuclear for _, n in satellites):
            nucleus = group(SPAN, [(nucleus, SPAN)])  # or the satellite would read as a nucleus
        for satellite, name in satellites:
            attach(satellite, nucleus, name)
        return group(SPAN, [(nucleus, SPAN)]) if satellites else nucleus

    def add_node(node: Node, parts: list[etree._Element]) -> etree._Element:
        element = element_for(node, parts)
        node_ids[extent_of(node)] = element.get("id")
        return element

    node_ids: dict[Extent, str] = {}
    for tree in separate_roots(root):
        fold(tree, add_node)
    return node_ids


def _xml_safe(text: str) -> str:
    text, replaced = NOT_IN_XML.subn(lambda match: " " if match[0].isspace() else "\ufffd", text)
    if replaced:
        warnings.warn("XML cannot hold control characters, so they were replaced.", stacklevel=1)
    return text

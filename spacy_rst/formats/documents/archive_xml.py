"""Finding one's way in the XML of Word, PowerPoint and OpenDocument files.

Names are matched without their namespaces, which differ between strict and transitional files.
"""

import posixpath
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

from .archive import Archive, wrong_kind

Node: TypeAlias = etree._Element
TRUE = ("1", "true", "on")
INTEGER = re.compile(r"-?[0-9]{1,12}")


class Link(NamedTuple):
    """A relationship of a part: its kind, such as "styles", and the part that it leads to.

    target: as it is written, which for a hyperlink is its address.
    """

    kind: str
    part: str
    target: str = ""


def walk(root: Node, visit: Callable[[Node], Iterable[Node]]) -> None:
    """Visit a node and, depth first, all the nodes that `visit` gives for it.

    If `visit` is a generator, it resumes when the node that it yielded has been walked.
    """
    stack = [iter(visit(root))]
    while stack:
        if (node := next(stack[-1], None)) is None:
            stack.pop()
        elif node.tag is not etree.Entity:
            stack.append(iter(visit(node)))


def name_of(node: Node) -> str:
    """Return a node's name without its namespace. An entity reference has none."""
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def find(node: Node | None, *path: str) -> Node | None:
    """Follow the names from a node down to its first child of each. "*" is any name."""
    for name in path:
        node = None if node is None else next(node.iterchildren(f"{{*}}{name}"), None)
    return node


def children(node: Node | None, name: str = "*") -> Iterable[Node]:
    """Return a node's children of a name."""
    return () if node is None else node.iterchildren(f"{{*}}{name}")


def attribute(node: Node | None, name: str = "val", default: str = "") -> str:
    """Return the value of an attribute. One in a namespace wins over one in none."""
    if node is None:
        return default
    ending = "}" + name
    return node.get(next((key for key in node.attrib if key.endswith(ending)), name), default)


def integer(text: str, default: int = 0) -> int:
    """Return the whole number with which a text starts."""
    return int(match[0]) if (match := INTEGER.match(text)) else default


def is_on(switch: Node | None) -> bool:
    """Tell whether a property such as <w:vanish/> is there and is not switched off."""
    return switch is not None and attribute(switch, "val", "on") in TRUE


def chosen_branch(alternatives: Node) -> list[Node]:
    """Return one branch of an mc:AlternateContent, in a list: the first with text, if any has."""
    with_text = [branch for branch in alternatives if branch.find(".//{*}t") is not None]
    return (with_text or list(alternatives))[:1]


def links_of(archive: Archive, part: str) -> dict[str, Link]:
    """Return a part's relationships to other parts, by their ids. The package's own part is ""."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    links = {}
    for link in children(archive.xml(listing) if listing in archive.names else None):
        target = link.get("Target", "").replace("\\", "/")
        path = posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
        path = path if path in archive.names else unquote(path)
        links[link.get("Id", "")] = Link(posixpath.basename(link.get("Type", "")), path, target)
    return links


def linked(links: dict[str, Link], kind: str) -> str:
    """Return the first part that a relationship of this kind leads to, or else ""."""
    return next((link.part for link in links.values() if link.kind == kind), "")


def main_part(archive: Archive, usual: str) -> tuple[str, Node]:
    """Return the name and the root of an Office file's main part.

    usual: the part's usual name, whose stem is also the name of its root.
    Raises RstError if the file is of another kind.
    """
    part = linked(links_of(archive, ""), "officeDocument") or usual
    root = archive.xml(part)
    if f"{name_of(root)}.xml" != posixpath.basename(usual):
        raise wrong_kind(archive.source)
    return part, root


def diagram_texts(archive: Archive, links: dict[str, Link], diagram: Node) -> list[str]:
    """Return the paragraphs of the SmartArt diagram to which a dgm:relIds refers."""
    link = links.pop(attribute(diagram, "dm"), None)
    data = archive.xml_or_warn(link.part, "a diagram") if link else None
    return [
        "".join(
            run.findtext("{*}t", "") if name_of(run) != "br" else "\n" for run in children(line)
        )
        for point in children(find(data, "ptLst"))
        for line in children(find(point, "t"), "p")
    ]

"""The relations that an .rs3 header declares. Annotators can choose only among these."""

from spacy.tokens import Doc

from ..annotations import RELATIONS, get_tree
from ..tree.inventory import GUM, Inventory
from ..tree.node import SPAN, Node, separate_roots
from .units import UNLABELLED


def used_relations(doc: Doc) -> Inventory:
    used: dict[str, set[str]] = {"satellite": set(), "nucleus": set()}
    root = get_tree(doc)
    for tree in separate_roots(root) if root else ():
        for node in tree.walk():
            for child, name in zip(node.children, written_names(node), strict=True):
                used[child.role].add(name)
    return Inventory.of(used["satellite"], used["nucleus"] - {SPAN})


def whole_inventory(doc: Doc) -> Inventory:
    """What the Doc uses and its source declared. With no declaration, GUM's if that fits."""
    used, declared = used_relations(doc), RELATIONS.get(doc)
    if declared is None and used <= GUM:
        return GUM
    whole = used | (declared or used)
    # rstWeb cannot open a file unless it declares a relation of each kind.
    return Inventory.of(whole.satellite or ["elaboration"], whole.multinuclear or ["joint"])


def written_names(node: Node) -> list[str]:
    """The relations of a node's children, with "span" for a sole nucleus and nothing else."""
    one_nucleus = sum(child.role == "nucleus" for child in node.children) == 1
    return [
        SPAN if one_nucleus and child.role == "nucleus" else written_name(child.relation)
        for child in node.children
    ]


def written_name(relation: str | None) -> str:
    """Readers take "span" for the mark of a nucleus, whatever its case."""
    return UNLABELLED if relation is None or relation.strip().lower() == SPAN else relation

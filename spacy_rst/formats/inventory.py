"""The relations that an .rs3 header declares. Annotators can choose only among these."""

from collections.abc import Iterable
from typing import TypedDict

from spacy.tokens import Doc

from ..annotations import get_tree, read_field
from ..tree.node import SPAN, Node, separate_roots
from .units import UNLABELLED


class Inventory(TypedDict):
    """Kept in the "relations" field of a Doc's record."""

    satellite: list[str]
    multinuclear: list[str]


_GUM_SATELLITE = """
    adversative-antithesis adversative-concession attribution-negative attribution-positive
    causal-cause causal-result context-background context-circumstance contingency-condition
    elaboration-additional elaboration-attribute evaluation-comment explanation-evidence
    explanation-justify explanation-motivation mode-manner mode-means organization-heading
    organization-phatic organization-preparation purpose-attribute purpose-goal
    restatement-partial topic-question topic-solutionhood
"""
_GUM_MULTINUCLEAR = """
    adversative-contrast joint-disjunction joint-list joint-other joint-sequence
    restatement-repetition same-unit
"""
GUM = Inventory(satellite=_GUM_SATELLITE.split(), multinuclear=_GUM_MULTINUCLEAR.split())


def merged(inventories: Iterable[Inventory]) -> Inventory:
    satellite: set[str] = set()
    multinuclear: set[str] = set()
    for inventory in inventories:
        satellite.update(inventory["satellite"])
        multinuclear.update(inventory["multinuclear"])
    return Inventory(satellite=sorted(satellite), multinuclear=sorted(multinuclear))


def used_relations(doc: Doc) -> Inventory:
    used = Inventory(satellite=[], multinuclear=[])
    root = get_tree(doc)
    for tree in separate_roots(root) if root else ():
        for node in tree.walk():
            for child, name in zip(node.children, written_names(node), strict=True):
                if name != SPAN:
                    used["satellite" if child.role == "satellite" else "multinuclear"].append(name)
    return merged([used])


def whole_inventory(doc: Doc) -> Inventory:
    """What the Doc uses and its source declared. With no declaration, GUM's if that fits."""
    used = used_relations(doc)
    declared = read_field(doc, "relations")
    if declared is None and merged([used, GUM]) == GUM:
        return GUM
    whole = merged([used, declared or used])
    # rstWeb cannot open a file unless it declares a relation of each kind.
    return Inventory(
        satellite=whole["satellite"] or ["elaboration"],
        multinuclear=whole["multinuclear"] or ["joint"],
    )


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

"""The relations and signals that a header declares. Annotators can choose only among these."""

import re
from collections.abc import Iterable

from spacy.tokens import Doc

from ...doc.annotations import RELATIONS, get_tree
from ...doc.erst import SIGNAL_TYPES, Signal, get_secondary_edges
from ...tree.inventory import GUM, Inventory
from ...tree.node import SPAN, Node, separate_roots
from .units import UNLABELLED

# Each type of GUM's signals and each of its subtypes, with their abbreviations in `Discourse=`.
_GUM_SIGNALS = """
    dm=dm dm=dm;
    graphical=grf colon=col dash=dsh items_in_sequence=seq layout=ly parentheses=prn
        question_mark=qst quotation_marks=qt semicolon=semcol;
    lexical=lex alternate_expression=altlex indicative_phrase=indph indicative_word=indwd;
    morphological=mrf mood=md tense=tns;
    numerical=num same_count=count;
    orphan=orp orphan=orp;
    reference=ref comparative_reference=cmp demonstrative_reference=dem general_word=gnrl
        personal_reference=prs propositional_reference=prop;
    semantic=sem antonymy=antnm attribution_source=atsrc general_word=gnrl lexical_chain=lxchn
        meronymy=mrnym negation=ngt repetition=rpt synonymy=synym;
    syntactic=syn infinitival_clause=inf interrupted_matrix_clause=intrp modified_head=mdf
        nominal_modifier=nmn parallel_syntactic_construction=prl past_participial_clause=pst_
        present_participial_clause=pres relative_clause=relcl reported_speech=rpr
        subject_auxiliary_inversion=sbinv;
    unsure=nsr unsure=nsr
"""
SHORT_NAMES = dict(re.findall(r"(\w+)=(\w+)", _GUM_SIGNALS))
GUM_SIGNAL_TYPES = {
    type: subtypes
    for type, *subtypes in (re.findall(r"(\w+)=", group) for group in _GUM_SIGNALS.split(";"))
}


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
    known = used | (declared or GUM)
    secondary = {edge.relation for edge in get_secondary_edges(doc)}
    used |= Inventory.of(secondary - known.multinuclear, secondary & known.multinuclear)
    if declared is None and used <= GUM:
        return GUM
    whole = used | (declared or used)
    # rstWeb cannot open a file unless it declares a relation of each kind.
    return Inventory.of(whole.satellite or ["elaboration"], whole.multinuclear or ["joint"])


def whole_signal_types(doc: Doc, signals: Iterable[Signal]) -> dict[str, list[str]]:
    """What the signals use, and their source declared or else GUM does."""
    declared = SIGNAL_TYPES.get(doc) or GUM_SIGNAL_TYPES
    types = {type: dict.fromkeys(subtypes) for type, subtypes in declared.items()}
    for signal in signals:
        types.setdefault(signal.type, {})[signal.subtype] = None
    return {type: list(subtypes) for type, subtypes in types.items()}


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

"""The relations and signal types that the header of an .rs3 or .rs4 file declares.

An annotation tool offers only these, so a header should list more than one tree happens to use.
"""

import re
from collections.abc import Iterable

from spacy.tokens import Doc

from ...doc.annotations import RELATIONS, get_tree
from ...doc.erst import SIGNAL_TYPES, Signal, get_secondary_edges
from ...tree.inventory import GUM, Inventory
from ...tree.node import SPAN, UNATTACHED, Node, inner_nodes, nuclei_of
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
    """Return the relations that occur in a Doc's tree, under the names that files give them."""
    used: dict[str, set[str]] = {"satellite": set(), "nucleus": set()}
    for node in inner_nodes(get_tree(doc)):
        for child, name in zip(node.children, written_names(node), strict=True):
            used[child.role].add(name)
    return Inventory.of(used["satellite"] - {UNATTACHED}, used["nucleus"] - {SPAN})


def header_relations(doc: Doc) -> Inventory:
    """Return the relations to declare for a Doc: those it uses, and those its source declared.

    If the source declared none, the result is GUM's inventory, provided that this covers the Doc.
    """
    used, declared = used_relations(doc), RELATIONS.get(doc)
    known = used | (declared or GUM)
    secondary = {edge.relation for edge in get_secondary_edges(doc)}
    used |= Inventory.of(secondary - known.multinuclear, secondary & known.multinuclear)
    if declared is None and used <= GUM:
        return GUM
    header = used | (declared or used)
    # rstWeb cannot open a file unless it declares a relation of each kind.
    return Inventory.of(header.satellite or ["elaboration"], header.multinuclear or ["joint"])


def header_signal_types(doc: Doc, signals: Iterable[Signal]) -> dict[str, list[str]]:
    """Return the subtypes to declare for each signal type.

    These are the ones that the Doc's source declared, or else GUM's, and any others in `signals`.
    """
    declared = SIGNAL_TYPES.get(doc) or GUM_SIGNAL_TYPES
    types = {type: dict.fromkeys(subtypes) for type, subtypes in declared.items()}
    for signal in signals:
        types.setdefault(signal.type, {})[signal.subtype] = None
    return {type: list(subtypes) for type, subtypes in types.items()}


def written_names(node: Node) -> list[str]:
    """Return the relation to write for each child of a node. Only a sole nucleus gets "span"."""
    one_nucleus = len(nuclei_of(node)) == 1
    return [
        SPAN if one_nucleus and child.role == "nucleus" else written_name(child.relation)
        for child in node.children
    ]


def written_name(relation: str | None) -> str:
    """Return the name to write for a relation of any node but a sole nucleus.

    Readers take "span", in any case, to mark a sole nucleus, so it is written as UNLABELLED.
    """
    return UNLABELLED if relation is None or relation.strip().lower() == SPAN else relation

"""Hypothesis strategies for Docs with trees, and a short way to write a tree by hand."""

import re
from dataclasses import replace

from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_rst.tree.node import SPAN, Node, join

VOCAB = Vocab()
PLAIN_WORDS = ["it", "rained", "so", "we", "stayed", "home", "Then", ".", ","]
AWKWARD_WORDS = ["<script>", "&", "&amp;", "_!", "(", "))", '"', "]]>", "<P>", "#", "雨", "שלום"]
SATELLITE_RELATIONS = ["elaboration-additional", "elaboration-attribute", "cause", "contrast"]
MULTINUCLEAR_RELATIONS = ["joint-list", "same-unit", "contrast"]


@st.composite
def docs_with_trees(draw, *, min_edus=1, max_edus=12, binary=False, awkward=False):
    """A Doc with sentences and a tree. `awkward` mixes markup and other scripts into its words.

    Unless `binary`, a node may have many nuclei, or one nucleus with many satellites.
    """
    word = st.sampled_from(PLAIN_WORDS + AWKWARD_WORDS if awkward else PLAIN_WORDS)
    edu = st.lists(word, min_size=1, max_size=4)
    edus = draw(st.lists(edu, min_size=min_edus, max_size=max_edus))
    opens_sentence = [True, *(draw(st.booleans()) for _ in edus[1:])]
    doc, nodes = _doc_and_leaves(edus, opens_sentence)
    while len(nodes) > 1:
        count = 2 if binary else draw(st.integers(2, min(4, len(nodes))))
        first = draw(st.integers(0, len(nodes) - count))
        nodes[first : first + count] = [draw(_parents(nodes[first : first + count]))]
    doc._.rst_tree = nodes[0]
    return doc


@st.composite
def _parents(draw, children):
    if draw(st.booleans()):
        labels = [("nucleus", draw(st.sampled_from(MULTINUCLEAR_RELATIONS)))] * len(children)
    else:
        labels = [("satellite", draw(st.sampled_from(SATELLITE_RELATIONS))) for _ in children]
        labels[draw(st.integers(0, len(children) - 1))] = ("nucleus", SPAN)
    pairs = zip(children, labels, strict=True)
    return join([replace(child, role=role, relation=name) for child, (role, name) in pairs])


def deep_doc(edu_count):
    """A Doc whose tree is one right-branching chain of elaborations."""
    doc, nodes = _doc_and_leaves([["unit", str(n)] for n in range(edu_count)], [True] * edu_count)
    root = nodes.pop()
    for node in reversed(nodes):
        nucleus = replace(node, role="nucleus", relation=SPAN)
        root = join([nucleus, replace(root, role="satellite", relation="elaboration")])
    doc._.rst_tree = root
    return doc


def doc_from(brackets):
    """A Doc from text such as "[N:span we left] [S:cause [N:list it rained] [N:list it blew]]"."""
    pieces = re.findall(r"\[[NS]:\S+|\]|[^\s\]]+", brackets)
    doc = Doc(VOCAB, [piece for piece in pieces if piece[0] not in "[]"])
    position, open_nodes = 0, [("root", None, 0, [])]
    for piece in [*pieces, "]"]:
        if piece[0] == "[":
            role = "nucleus" if piece[1] == "N" else "satellite"
            open_nodes.append((role, piece[3:], position, []))
        elif piece == "]":
            role, relation, start, children = open_nodes.pop()
            node = Node(doc[start:position], children, role, relation)
            if open_nodes:
                open_nodes[-1][3].append(node)
        else:
            position += 1
    doc._.rst_tree = node
    return doc


def brackets_of(root):
    """The inverse of `doc_from`. Whitespace inside an EDU becomes one space."""
    pieces, pending = [], list(reversed(root.children or [root.span.text]))
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(" ".join(item.split()) if item else "\0")
        else:
            pieces.append(f"[{item.role[0].upper()}:{item.relation}")
            pending += ["", *reversed(item.children or [item.span.text])]
    return " ".join(pieces).replace(" \0", "]")


def _doc_and_leaves(edus, opens_sentence):
    words = [word for edu in edus for word in edu]
    pairs = zip(edus, opens_sentence, strict=True)
    sent_starts = [opens and index == 0 for edu, opens in pairs for index in range(len(edu))]
    doc = Doc(VOCAB, words, [True] * (len(words) - 1) + [False], sent_starts=sent_starts)
    nodes, start = [], 0
    for edu in edus:
        nodes.append(Node(doc[start : start + len(edu)]))
        start += len(edu)
    return doc, nodes

"""Docs with a plain tree over a text of one's own, and no model."""

import re
from functools import cache

import spacy

from spacy_rst.doc.blocks import STAND_INS, mark_paragraphs
from spacy_rst.text.structure import kind_and_level
from spacy_rst.tree.node import Node, join

blank = cache(spacy.blank)


def flat_doc(text, paragraphs="auto", language="en", sentences=True):
    """Sentences end at full stops and EDUs also at commas. The tree is one list of the EDUs."""
    doc = blank(language)(text)
    mark_paragraphs(doc, paragraphs)
    edus, starts = [], set()
    for block in doc._.blocks:
        is_whole = kind_and_level(block.label_)[0] in STAND_INS
        first = block.start
        starts.add(first)
        for token in block:
            if token == block[-1] or (not is_whole and re.fullmatch("[.,。]", token.text)):
                edus.append(Node(doc[first : token.i + 1], (), "nucleus", "joint"))
                first = token.i + 1
                if token.text != ",":
                    starts.add(first)
    for token in doc if sentences else ():
        token.is_sent_start = token.i in starts
    if edus:
        doc._.rst_tree = join(edus) if edus[1:] else Node(edus[0].span)
    return doc

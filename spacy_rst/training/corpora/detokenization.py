"""Detokenising a treebank's text, so that it is spaced as people write it.

The treebank readers join EDUs with a space, and the taggers see spacing. In Chinese, that space
would give away every boundary.
"""

import re
from collections.abc import Iterable
from itertools import accumulate

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...doc.annotations import (
    CONNECTIVES,
    EDUS,
    TREE,
    get_connectives,
    get_edus,
    get_tree,
    set_senses,
)
from ...formats.treebanks.segments import tokenized
from ...text.languages import IDEOGRAPHIC
from ...tree.flat import to_flat
from ...tree.node import separate_roots
from .rewriting import copy_document_layers

BRACKETS = {"-LSB-": "[", "-RSB-": "]", "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
BRACKET = re.compile("|".join(BRACKETS))
NEEDLESS_SPACE = re.compile(
    rf" +(?=[,.;:!?)\]،؛؟{IDEOGRAPHIC}])|(?<=[(\[{IDEOGRAPHIC}]) +"
    r"|(?<=«) +| +(?=»(?!\w))|(?<=[“„]) +(?=[^“„]*[”“])| +(?=”)"
)
STRAIGHT_QUOTES = re.compile(r'(?<!\S)" ([^"]{1,400}) "')


def detokenized(doc: Doc, nlp: Language, *, largest_tree: bool = False) -> Doc:
    """Return a Doc without the spaces of tokenised text, with the annotations moved along.

    "word , word" becomes "word, word", and a code such as -LRB- becomes its bracket. Sentences,
    EDUs, connectives, the tree and what is known of the whole document are kept. All else is
    lost, such as syntax and stored blocks. An empty Doc is returned as it is.

    nlp: its tokenizer makes the new tokens.
    largest_tree: of several roots, keep only the largest and its text. That drops a title that the
        treebank leaves unattached.
    """
    root, units = get_tree(doc), get_edus(doc)
    if root and largest_tree:
        root = max(separate_roots(root), key=lambda tree: len(tree.span))
    if not (span := root.span if root else doc[:]):
        return doc
    first = span.start_char
    unescaped = BRACKET.sub(lambda code: BRACKETS[code[0]], span.text)
    text = NEEDLESS_SPACE.sub("", STRAIGHT_QUOTES.sub(r'"\1"', unescaped))
    non_space = [index for index, character in enumerate(text) if not character.isspace()]
    # Non-space characters before each offset. A bracket's code counts as one.
    codes = BRACKET.sub(lambda code: "(".ljust(len(code[0])), span.text)
    before = [0, *accumulate(not character.isspace() for character in codes)]

    def moved(parts: Iterable[Span]) -> list[int]:
        """Return the start and the end of each span in the new text, in one flat list."""
        inside = (part for part in parts if span.start <= part.start < part.end <= span.end)
        extents = ((before[p.start_char - first], before[p.end_char - first]) for p in inside)
        return [edge for a, b in extents if a < b for edge in (non_space[a], non_space[b - 1] + 1)]

    marked = [connective for connective in get_connectives(doc) if moved([connective])]
    edus, connectives = moved(units), moved(marked)
    sentences = moved(doc.sents)[::2] if doc.has_annotation("SENT_START") else []
    written = tokenized(text, nlp, edus + connectives, sentences)
    EDUS.set(written, edus or None)
    TREE.set(written, to_flat(root) if root else None)
    CONNECTIVES.set(written, None if CONNECTIVES.get(doc) is None else connectives)
    set_senses(written, [connective.label_ for connective in marked])
    copy_document_layers(doc, written)
    return written


def is_unspaced(doc: Doc) -> bool:
    """Tell whether over a quarter of the text is in a script written without spaces."""
    return len(re.findall(f"[{IDEOGRAPHIC}]", doc.text)) > len(doc.text) / 4

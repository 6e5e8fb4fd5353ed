"""A tokenised treebank's text as people write it.

Readers join EDUs with a space, and the taggers see spacing. In Chinese, that space would give
away every boundary.
"""

import re
from collections.abc import Iterable
from itertools import accumulate

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...doc.annotations import (
    CONNECTIVES,
    EDUS,
    META,
    RELATIONS,
    TREE,
    get_connectives,
    get_edus,
    get_tree,
)
from ...formats.treebanks.segments import tokenized
from ...text.languages import IDEOGRAPHIC
from ...tree.flat import to_flat
from ...tree.node import separate_roots

BRACKETS = {"-LSB-": "[", "-RSB-": "]", "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
BRACKET = re.compile("|".join(BRACKETS))
NEEDLESS_SPACE = re.compile(
    rf" +(?=[,.;:!?)\]،؛؟{IDEOGRAPHIC}])|(?<=[(\[{IDEOGRAPHIC}]) +"
    r"|(?<=«) +| +(?=»(?!\w))|(?<=[“„]) +(?=[^“„]*[”“])| +(?=”)"
)
STRAIGHT_QUOTES = re.compile(r'(?<!\S)" ([^"]{1,400}) "')


def as_written(doc: Doc, nlp: Language, *, largest_tree: bool = False) -> Doc:
    """With `largest_tree`, a title that the treebank leaves unattached is left out."""
    root, units = get_tree(doc), get_edus(doc)
    if root and largest_tree:
        root = max(separate_roots(root), key=lambda tree: len(tree.span))
    if not (span := root.span if root else doc[:]):
        return doc
    first = span.start_char
    text = NEEDLESS_SPACE.sub("", STRAIGHT_QUOTES.sub(r'"\1"', _unescaped(span.text)))
    solid = [index for index, character in enumerate(text) if not character.isspace()]
    # Non-space characters before each offset. A bracket's code counts as one.
    codes = BRACKET.sub(lambda found: "(".ljust(len(found[0])), span.text)
    before = [0, *accumulate(not character.isspace() for character in codes)]

    def moved(parts: Iterable[Span]) -> list[int]:
        inside = (part for part in parts if span.start <= part.start < part.end <= span.end)
        extents = ((before[p.start_char - first], before[p.end_char - first]) for p in inside)
        return [edge for a, b in extents if a < b for edge in (solid[a], solid[b - 1] + 1)]

    edus, connectives = moved(units), moved(get_connectives(doc))
    sentences = moved(doc.sents)[::2] if doc.has_annotation("SENT_START") else []
    written = tokenized(text, nlp, edus + connectives, sentences)
    EDUS.set(written, edus or None)
    TREE.set(written, to_flat(root) if root else None)
    CONNECTIVES.set(written, None if CONNECTIVES.get(doc) is None else connectives)
    META.copy(doc, written)
    RELATIONS.copy(doc, written)
    return written


def is_unspaced(doc: Doc) -> bool:
    return len(re.findall(f"[{IDEOGRAPHIC}]", doc.text)) > len(doc.text) / 4


def _unescaped(text: str) -> str:
    return BRACKET.sub(lambda found: BRACKETS[found[0]], text)

"""A tokenised treebank's text as people write it.

Readers join EDUs with a space, and the taggers see spacing. In Chinese, that space would give
away every boundary.
"""

import re
from itertools import accumulate, pairwise

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import EDUS, META, RELATIONS, get_tree, set_flat_tree
from ..formats.segments import solid_length, tokenized
from ..languages import IDEOGRAPHIC
from ..tree.flat import to_flat
from ..tree.node import leaves, separate_roots

BRACKETS = {"-LSB-": "[", "-RSB-": "]", "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
BRACKET = re.compile("|".join(BRACKETS))
NEEDLESS_SPACE = re.compile(
    rf" +(?=[,.;:!?)\]،؛؟{IDEOGRAPHIC}])|(?<=[(\[{IDEOGRAPHIC}]) +"
    r"|(?<=«) +| +(?=»(?!\w))|(?<=[“„]) +(?=[^“„]*[”“])| +(?=”)"
)
STRAIGHT_QUOTES = re.compile(r'(?<!\S)" ([^"]{1,400}) "')


def as_written(doc: Doc, nlp: Language) -> Doc:
    """A Doc of its largest tree: a title that the treebank leaves unattached is left out."""
    whole = get_tree(doc)
    assert whole is not None
    root = max(separate_roots(whole), key=lambda tree: len(tree.span))
    text = NEEDLESS_SPACE.sub("", STRAIGHT_QUOTES.sub(r'"\1"', _unescaped(root.span.text)))
    solid = [index for index, character in enumerate(text) if not character.isspace()]
    counts = accumulate((solid_length(_unescaped(e.span.text)) for e in leaves(root)), initial=0)
    edges = [edge for a, b in pairwise(counts) for edge in (solid[a], solid[b - 1] + 1)]
    written = tokenized(text, nlp, edges)
    EDUS.set(written, edges)
    set_flat_tree(written, to_flat(root))
    META.copy(doc, written)
    RELATIONS.copy(doc, written)
    return written


def _unescaped(text: str) -> str:
    return BRACKET.sub(lambda found: BRACKETS[found[0]], text)

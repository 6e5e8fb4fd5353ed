"""Move a tree to a copy of its Doc that has finer tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

from spacy.tokens import Doc

from ..doc.record import LAYERS
from ..doc.spans import offsets_of, spans_at
from ..tree.flat import from_flat, to_flat
from ..tree.node import Node


def with_tokens_cut(root: Node, offsets: Iterable[int]) -> Node:
    """Return the same tree on a Doc in which no word runs across any of the character offsets.

    That is the tree's own Doc if none does. A new Doc has the same text and discourse annotations.
    """
    old, cuts = root.span.doc, sorted(set(offsets))
    words, spaces, starts = [], [], []
    for token in old if cuts else ():
        start, end = token.idx, token.idx + len(token)
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        for first, last in pairwise([start, *([] if token.text.isspace() else inside), end]):
            words.append(token.text[first - start : last - start])
            spaces.append(last == end and bool(token.whitespace_))
            starts.append(token.is_sent_start if first == start else None)
    if len(words) <= len(old):
        return root
    doc = Doc(old.vocab, words, spaces, sent_starts=starts)  # type: ignore[arg-type]
    for layer in LAYERS.values():
        layer.copy(old, doc)
    moved = from_flat(to_flat(root), spans_at(doc, offsets_of(root.edus)))
    assert moved is not None
    return moved

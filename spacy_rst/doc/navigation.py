"""The ways from a token or a span into the discourse: its EDU, its relation and its node.

Each takes constant time, once the first has indexed the Doc.
"""

from typing import NamedTuple

import numpy
from spacy.tokens import Doc, Span, Token

from ..tree.index import Place
from ..tree.node import Node, node_at
from .annotations import CONNECTIVES, EDUS, TREE, TREE_INDEX, get_connectives, get_edus
from .cache import DocCache
from .dependencies import dependencies


class _SpanIndex(NamedTuple):
    """Spans that do not overlap, and for each token index and the Doc's length, two counts.

    ended: how many spans end at or before it.
    started: how many spans start before it.
    """

    places: list[Place]
    ended: list[int]
    started: list[int]

    @classmethod
    def of(cls, doc: Doc, spans: list[Span]) -> "_SpanIndex":
        edges = numpy.arange(len(doc) + 1)
        return cls(
            list(map(Place.of, spans)),
            numpy.searchsorted([span.end for span in spans], edges, "right").tolist(),
            numpy.searchsorted([span.start for span in spans], edges, "left").tolist(),
        )

    def overlapping(self, start: int, end: int) -> range:
        """Return the numbers of the spans that hold any of the tokens from `start` to `end`."""
        return range(self.ended[start], self.started[end])


def _relations(doc: Doc) -> list[str]:
    """Return each EDU's relation to its head. The Matcher needs these in the vocabulary."""
    relations = [dependency.relation for dependency in dependencies(doc)]
    for relation in set(relations):
        doc.vocab.strings.add(relation)
    return relations


_EDUS = DocCache(lambda doc: _SpanIndex.of(doc, get_edus(doc)), [EDUS])
_CONNECTIVES = DocCache(lambda doc: _SpanIndex.of(doc, get_connectives(doc)), [CONNECTIVES])
_RELATIONS = DocCache(_relations, [EDUS, TREE])


def get_edu(token: Token) -> Span | None:
    """Return the EDU that holds a token. Whitespace between two EDUs is in none."""
    place = _place_around(token, _EDUS)
    return place and place.span_in(token.doc)


def is_edu_start(token: Token) -> bool:
    """Tell whether a token is the first of an EDU."""
    place = _place_around(token, _EDUS)
    return place is not None and place.start == token.i


def is_connective(token: Token) -> bool:
    """Tell whether a token is part of a connective."""
    return _place_around(token, _CONNECTIVES) is not None


def get_relation(token: Token) -> str | None:
    """Return the relation by which a token's EDU attaches to its head, or None without a tree.

    Whitespace between two EDUs gives "", since the Matcher fails on None. So does a blank Doc's,
    which no pipeline gives a tree.
    """
    doc, near = token.doc, (token.i, token.i + 1)
    if TREE.get(doc) is None:
        return "" if all(other.is_space for other in doc) else None
    edus = _EDUS.get(doc, near).overlapping(*near)
    return _RELATIONS.get(doc, near)[edus[0]] if edus else ""


def get_node(span: Span) -> Node | None:
    """Return the smallest node that covers a span, apart from whitespace at the span's ends.

    Returns None if the Doc has no tree, or if the span touches no EDU.
    """
    doc, near = span.doc, (span.start, span.end)
    index, edus = TREE_INDEX.get(doc, near), _EDUS.get(doc, near).overlapping(*near)
    if index is None or not edus or not len(span):
        return None
    return node_at(doc, index, index.covering(edus[0], edus[-1]))


def _place_around(token: Token, cache: DocCache[_SpanIndex]) -> Place | None:
    near = token.i, token.i + 1
    index = cache.get(token.doc, near)
    numbers = index.overlapping(*near)
    return index.places[numbers[0]] if numbers else None

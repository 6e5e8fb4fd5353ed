"""Signals and secondary edges as treebank files give them.

A file refers to tokens by number, and its references may point at nothing.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc, Span

from ...doc.annotations import CONNECTIVES, get_connectives, get_edus, set_connectives
from ...doc.erst import (
    SecondaryEdge,
    Signal,
    get_signals,
    marked_connectives,
    set_secondary_edges,
    set_signals,
)
from ...doc.record import Layer
from ...text.lines import LINE_BREAK
from ...tree.node import Node
from ..source import Source

NUMBERS = re.compile(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*")


@dataclass
class Tokens:
    """The tokens by which a file numbers words. They count from 1 and need not be the Doc's.

    starts, ends: the character offsets of each token in the Doc's text.
    """

    doc: Doc
    starts: list[int]
    ends: list[int]

    @classmethod
    def between_spaces(cls, doc: Doc) -> "Tokens":
        """Return the tokens that rstWeb counts, which stand between the spaces of each EDU.

        A line break counts as a space, since it is written as one. A no-break space does not.
        """
        extents = [
            (edu.start_char + start, edu.start_char + end)
            for edu in get_edus(doc)
            for start, end in token_extents(edu.text)
        ]
        return cls(doc, [start for start, _ in extents], [end for _, end in extents])

    def spans(self, listed: str) -> list[Span] | None:
        """Return a Span for each run in a list of token numbers such as "4,7-9".

        Returns None if the list is malformed or names a token that does not exist.
        """
        ranges = []
        for part in filter(str.strip, listed.split(",")):
            if not (match := NUMBERS.fullmatch(part)):
                return None
            ranges.append((int(match[1]), int(match[2] or match[1])))
        spans: list[Span] = []
        reached = 0
        for first, last in sorted(ranges):
            if not 1 <= first <= last <= len(self.starts):
                return None
            edges = self.starts[first - 1], self.ends[last - 1]
            if span := self.doc.char_span(*edges, alignment_mode="expand"):
                # Runs are merged if they are adjacent or share a token of the Doc. A run that
                # repeats a number stays apart, so that it is written twice again.
                follows = spans and first > reached
                if follows and (first == reached + 1 or span.start < spans[-1].end):
                    before = spans.pop()
                    span = self.doc[before.start : max(before.end, span.end)]
                spans.append(span)
            reached = max(reached, last)
        return [span for span in spans if span.text.strip()]

    def numbers(self, spans: Iterable[Span]) -> list[int]:
        """Return the sorted numbers of the tokens that the Spans touch.

        A number is repeated only where the Spans overlap.
        """
        numbers: list[int] = []
        reached = 0
        for span in spans:
            first = bisect_right(self.ends, span.start_char) + 1
            if numbers and span.start >= reached:
                first = max(first, numbers[-1] + 1)
            numbers += range(first, bisect_left(self.starts, span.end_char) + 1)
            reached = span.end
        return sorted(numbers)


@dataclass
class AnnotationReader:
    """Collects a file's secondary edges and signals, and warns of those that are not valid."""

    tokens: Tokens
    source: Source
    edges: list[SecondaryEdge] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)

    def add_edge(
        self, place: str, ends: Sequence[Node | None], relation: str
    ) -> SecondaryEdge | None:
        """Add and return an edge, or warn and return None if it is not valid.

        ends: its source and its target. Each is None if the file names no node of the tree.
        """
        source, target = ends
        if source is None or target is None or source is target:
            self.skip(place, "secondary edge", "does not join two nodes of the tree")
        elif not relation.strip():
            self.skip(place, "secondary edge", "has no relation")
        else:
            self.edges.append(SecondaryEdge(source, target, relation))
            return self.edges[-1]
        return None

    def add_signal(
        self, place: str, owner: Node | SecondaryEdge | None, fields: Sequence[str]
    ) -> None:
        """Add a signal, or warn if it is not valid.

        owner: the node or edge that carries its relation, or None if the file names neither.
        fields: its type, subtype, token numbers and status, as the file has them.
        """
        type, subtype, numbers, status = map(str.strip, fields)
        spans = self.tokens.spans(numbers)
        if owner is None:
            self.skip(place, "signal", "belongs to no node or secondary edge")
        elif spans is None:
            cause = f"names the tokens {numbers[:30]!r}, and there are {len(self.tokens.starts)}"
            self.skip(place, "signal", cause)
        elif not type:
            self.skip(place, "signal", "has no type")
        else:
            node, edge = (owner, None) if isinstance(owner, Node) else (None, owner)
            self.signals.append(Signal(type, subtype or type, spans, node, edge, status or None))

    def skip(self, place: str, kind: str, cause: str) -> None:
        """Warn that a signal or an edge is left out, and why."""
        self.source.warn(place, f"this {kind} {cause}. It is left out.")

    def store(self) -> None:
        """Set the collected edges and signals on the Doc."""
        if self.edges:
            set_secondary_edges(self.tokens.doc, self.edges)
        if self.signals:
            set_signals(self.tokens.doc, self.signals)


def read_connectives(doc: Doc) -> None:
    """Make the discourse markers among a Doc's signals its connectives, if it has any."""
    set_connectives(doc, marked_connectives(get_signals(doc)))


def kept_as_signals(doc: Doc) -> list[Layer[Any]]:
    """Return a list of the connectives' layer if any is written as a signal, or else []."""
    starts = {span.start for span in get_connectives(doc)}
    spans = (span for signal in get_signals(doc) for span in signal.tokens) if starts else ()
    return [CONNECTIVES] if any(token.i in starts for span in spans for token in span) else []


def token_extents(text: str) -> list[tuple[int, int]]:
    """Return the start and the end of each token that rstWeb counts in an EDU's text."""
    unwrapped = re.sub(r"\s+", _breaks_to_spaces, text)
    return [token.span() for token in re.finditer(r"[^ \t\x1c-\x1f]+", unwrapped)]


def ranges_of(numbers: Iterable[int]) -> str:
    """Write sorted numbers as a list of ranges, such as "4,7-9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return ",".join("-".join(map(str, run)) for run in runs)


def _breaks_to_spaces(gap: re.Match[str]) -> str:
    return " " * len(gap[0]) if LINE_BREAK.search(gap[0]) else gap[0]

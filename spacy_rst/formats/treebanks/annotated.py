"""Signals and secondary edges as files give them: over numbered tokens, and maybe over nothing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc, Span

from ...doc.annotations import CONNECTIVES, get_connectives, get_edus
from ...doc.erst import SecondaryEdge, Signal, get_signals, set_secondary_edges, set_signals
from ...doc.record import Layer
from ...text.lines import LINE_BREAK
from ...tree.node import Node
from ..source import Source

NUMBERS = re.compile(r"\s*(\d{1,9})(?:-(\d{1,9}))?\s*")


@dataclass
class Tokens:
    """A file's tokens, which count from 1 and need not be the Doc's."""

    doc: Doc
    starts: list[int]
    ends: list[int]

    @classmethod
    def between_spaces(cls, doc: Doc) -> "Tokens":
        """As rstWeb counts them: in each EDU as it is written, where a no-break space joins."""
        found = [
            (edu.start_char + token.start(), edu.start_char + token.end())
            for edu in get_edus(doc)
            for token in re.finditer(r"[^ \t\x1c-\x1f]+", re.sub(r"\s+", _unbroken, edu.text))
        ]
        return cls(doc, [start for start, _ in found], [end for _, end in found])

    def spans(self, listed: str) -> list[Span] | None:
        """From numbers such as "4,7-9", a Span for each run. None if one names no token."""
        ranges = []
        for part in filter(str.strip, listed.split(",")):
            if not (found := NUMBERS.fullmatch(part)):
                return None
            ranges.append((int(found[1]), int(found[2] or found[1])))
        spans: list[Span] = []
        reached = 0
        for first, last in sorted(ranges):
            if not 1 <= first <= last <= len(self.starts):
                return None
            edges = self.starts[first - 1], self.ends[last - 1]
            if span := self.doc.char_span(*edges, alignment_mode="expand"):
                if (
                    spans
                    and first > reached
                    and (first == reached + 1 or span.start < spans[-1].end)
                ):
                    before = spans.pop()
                    span = self.doc[before.start : max(before.end, span.end)]
                spans.append(span)
            reached = max(reached, last)
        return [span for span in spans if span.text.strip()]

    def numbers(self, spans: Iterable[Span]) -> list[int]:
        """Of every token that a Span touches, and twice only where Spans overlap."""
        found: list[int] = []
        reached = 0
        for span in spans:
            first = bisect_right(self.ends, span.start_char) + 1
            if found and span.start >= reached:
                first = max(first, found[-1] + 1)
            found += range(first, bisect_left(self.starts, span.end_char) + 1)
            reached = span.end
        return sorted(found)


@dataclass
class Annotations:
    """Collects a file's edges, then its signals. What points at nothing is reported."""

    tokens: Tokens
    source: Source
    edges: list[SecondaryEdge] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)

    def add_edge(
        self, place: str, ends: Sequence[Node | None], relation: str
    ) -> SecondaryEdge | None:
        source, target = ends
        if source is None or target is None or source is target:
            self.leave_out(place, "secondary edge", "does not join two nodes of the tree")
        elif not relation.strip():
            self.leave_out(place, "secondary edge", "has no relation")
        else:
            self.edges.append(SecondaryEdge(source, target, relation))
            return self.edges[-1]
        return None

    def add_signal(
        self, place: str, owner: Node | SecondaryEdge | None, fields: Sequence[str]
    ) -> None:
        """fields: its type, subtype, token numbers and status."""
        type, subtype, numbers, status = map(str.strip, fields)
        spans = self.tokens.spans(numbers)
        if owner is None:
            self.leave_out(place, "signal", "belongs to no node or secondary edge")
        elif spans is None:
            cause = f"names the tokens {numbers[:30]!r}, and there are {len(self.tokens.starts)}"
            self.leave_out(place, "signal", cause)
        elif not type:
            self.leave_out(place, "signal", "has no type")
        else:
            node, edge = (owner, None) if isinstance(owner, Node) else (None, owner)
            self.signals.append(Signal(type, subtype or type, spans, node, edge, status or None))

    def leave_out(self, place: str, kind: str, cause: str) -> None:
        self.source.warn(place, f"this {kind} {cause}. It is left out.")

    def store(self) -> None:
        if self.edges:
            set_secondary_edges(self.tokens.doc, self.edges)
        if self.signals:
            set_signals(self.tokens.doc, self.signals)


def kept_as_signals(doc: Doc) -> list[Layer[Any]]:
    """Connectives are not lost where they are written as signals."""
    starts = {span.start for span in get_connectives(doc)}
    spans = (span for signal in get_signals(doc) for span in signal.tokens) if starts else ()
    return [CONNECTIVES] if any(span.start in starts for span in spans) else []


def ranges_of(numbers: Iterable[int]) -> str:
    """Such as "4,7-9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return ",".join("-".join(map(str, run)) for run in runs)


def _unbroken(gap: re.Match[str]) -> str:
    return " " * len(gap[0]) if LINE_BREAK.search(gap[0]) else gap[0]

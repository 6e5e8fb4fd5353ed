"""Lay out eRST's secondary edges and a key to its signals below the diagram, clear of its text."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Span

from ..doc.annotations import is_replaced
from ..doc.erst import SecondaryEdge, Signal, extent_of, get_secondary_edges, get_signals
from ..doc.outline import Entry
from ..text.display import printable, width_of
from ..tree.node import Node
from .columns import MARGIN
from .diagram import Diagram
from .marks import tokens_of
from .shapes import LABEL_LEADING, LABEL_SIZE, Line, Text, label_lines

GAP = 14  # pixels above each secondary edge, and above the key
DROP = 18  # how far a secondary edge runs below the two spans that it joins
QUOTED = 6  # the most tokens of a signal to quote


class Link(NamedTuple):
    """A relation that the figure shows. Its name has its EDUs' numbers, as in "cause (2-3)"."""

    source: Entry
    target: Entry
    name: str


class Footer:
    """The secondary edges and signals of the relations that a figure shows.

    `signal_tokens` holds the indices of those signals' tokens, for the diagram to mark.

    entries: the nodes in the figure, in pre-order.
    signals: whether to list the signals.
    """

    def __init__(self, entries: list[Entry], *, signals: bool) -> None:
        self._top, doc = entries[0], entries[0].node.span.doc
        self._entries = {extent_of(entry.node): entry for entry in entries}
        is_current = not is_replaced(self._top.node)  # or the Doc's signals are another tree's
        edges = get_secondary_edges(doc) if is_current else ()
        self._edges = list(filter(None, map(self._edge, edges)))
        self.signal_tokens: set[int] = set()
        self._key: dict[tuple[int, str], list[str]] = defaultdict(list)
        for signal in get_signals(doc) if signals and is_current else ():
            if link := self._edge(signal.edge) if signal.edge else self._link(signal.node):
                self._key[link.source.first, link.name].append(_described(signal))
                self.signal_tokens |= tokens_of(signal.tokens)

    def shapes(self, diagram: Diagram, y: int) -> Iterator[Line | Text]:
        """Yield the footer's lines and texts, below the diagram's bottom at `y`."""
        room = diagram.columns.width - 2 * MARGIN
        for source, target, name in self._edges:
            y += GAP
            extents = diagram.extent(source), diagram.extent(target)
            start, end = (sum(extent) // 2 for extent in extents)
            if abs(end - start) < DROP:  # one span lies in the middle of the other
                start = end - DROP
            for left, right in extents:
                yield Line([(left, y), (right, y)], "faint")
            points = [(start, y), (start, y + DROP), (end, y + DROP), (end, y)]
            yield Line(points, "secondary", thickness=1.5, has_arrow=True)
            reach = round(min(LABEL_SIZE * width_of(name), room) / 2)
            x = min(max((start + end) // 2, MARGIN + reach), MARGIN + room - reach)
            at = x, y + DROP + LABEL_LEADING
            yield (label := Text("relation", at, label_lines(name, room), "secondary"))
            y = label.bottom
        rows = [f"{name}: {'; '.join(texts)}" for (_, name), texts in sorted(self._key.items())]
        lines = [line for row in ["Signals", *rows] for line in label_lines(printable(row), room)]
        if rows:
            yield Text("key", (MARGIN, y + GAP + LABEL_LEADING), lines, "signal")

    def _link(self, node: Node | None) -> Link | None:
        """Return a node's relation to its parent, or None unless the figure shows both."""
        entry = node and self._entries.get(extent_of(node))
        if not entry or not entry.parent or entry is self._top:
            return None
        return Link(entry, entry.parent, f"{entry.relation} ({entry.numbers})")

    def _edge(self, edge: SecondaryEdge) -> Link | None:
        """Return a secondary edge as a Link, or None unless the figure shows both its ends."""
        source, target = (self._entries.get(extent_of(node)) for node in (edge.source, edge.target))
        if not source or not target:
            return None
        name = f"{printable(edge.relation)} ({source.numbers} to {target.numbers})"
        return Link(source, target, name)


def _described(signal: Signal) -> str:
    kind = ", ".join(dict.fromkeys([signal.type, signal.subtype]))
    words = " … ".join(map(_quoted, signal.tokens))
    return f"{kind} “{words}”" if words else kind


def _quoted(span: Span) -> str:
    if len(span) <= QUOTED:
        return span.text
    return f"{span[: QUOTED // 2].text} … {span[-QUOTED // 2 :].text}"

"""eRST below the diagram, where it crosses no text: secondary edges, and a key to the signals."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Span

from ..doc.erst import SecondaryEdge, Signal, get_secondary_edges, get_signals
from ..doc.outline import Entry
from ..text.display import printable, width_of
from ..tree.node import Node
from .columns import MARGIN
from .diagram import Diagram
from .marks import tokens_of
from .shapes import LABEL_LEADING, LABEL_SIZE, Line, Text, label_lines

GAP = 14
DROP = 18  # of a secondary edge below the two spans that it joins
QUOTED = 6  # tokens


class Link(NamedTuple):
    """A relation that the figure shows, with a name that says where it is."""

    source: Entry
    target: Entry
    name: str


class Footer:
    """Holds only what belongs to the relations among `entries`."""

    def __init__(self, entries: list[Entry], *, signals: bool) -> None:
        self._top, doc = entries[0], entries[0].node.span.doc
        self._entries = {_tokens(entry.node): entry for entry in entries}
        self._edges = list(filter(None, map(self._edge, get_secondary_edges(doc))))
        self.signal_tokens: set[int] = set()
        self._key: dict[tuple[int, str], list[str]] = defaultdict(list)
        for signal in get_signals(doc) if signals else ():
            if link := self._edge(signal.edge) if signal.edge else self._link(signal.node):
                self._key[link.source.first, link.name].append(_described(signal))
                self.signal_tokens |= tokens_of(signal.tokens)

    def shapes(self, diagram: Diagram, y: int) -> Iterator[Line | Text]:
        """`y` is the diagram's bottom."""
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
        rows = [f"{name}: {'; '.join(found)}" for (_, name), found in sorted(self._key.items())]
        lines = [line for row in ["Signals", *rows] for line in label_lines(printable(row), room)]
        if rows:
            yield Text("key", (MARGIN, y + GAP + LABEL_LEADING), lines, "signal")

    def _link(self, node: Node | None) -> Link | None:
        entry = node and self._entries.get(_tokens(node))
        if not entry or not entry.parent or entry is self._top:
            return None
        return Link(entry, entry.parent, f"{entry.relation} ({entry.numbers})")

    def _edge(self, edge: SecondaryEdge) -> Link | None:
        source, target = (self._entries.get(_tokens(node)) for node in (edge.source, edge.target))
        if not source or not target:
            return None
        name = f"{printable(edge.relation)} ({source.numbers} to {target.numbers})"
        return Link(source, target, name)


def _tokens(node: Node) -> tuple[int, int]:
    return node.span.start, node.span.end


def _described(signal: Signal) -> str:
    kind = ", ".join(dict.fromkeys([signal.type, signal.subtype]))
    words = " … ".join(map(_quoted, signal.tokens))
    return f"{kind} “{words}”" if words else kind


def _quoted(span: Span) -> str:
    if len(span) <= QUOTED:
        return span.text
    return f"{span[: QUOTED // 2].text} … {span[-QUOTED // 2 :].text}"

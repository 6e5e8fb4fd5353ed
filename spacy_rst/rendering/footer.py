"""eRST below the diagram, where it crosses no text: secondary edges, and a key to the signals."""

from collections import defaultdict
from collections.abc import Iterator

from spacy.tokens import Span

from ..erst import get_secondary_edges, get_signals
from ..tree.node import Node
from .columns import MARGIN
from .diagram import Diagram
from .marks import tokens_of
from .outline import Entry
from .shapes import LABEL_LEADING, LABEL_SIZE, Line, Text, label_lines
from .text import printable, width_of

GAP = 14
DROP = 18  # of a secondary edge below the two spans that it joins
QUOTED = 6  # tokens


class Footer:
    """Holds only what belongs to the relations among `entries`."""

    def __init__(self, entries: list[Entry], *, signals: bool) -> None:
        doc = entries[0].node.span.doc
        self._entries = {_tokens(entry.node): entry for entry in entries}
        self._edges = [
            (source, target, printable(edge.relation))
            for edge in get_secondary_edges(doc)
            if (source := self._entry(edge.source)) and (target := self._entry(edge.target))
        ]
        self.signal_tokens: set[int] = set()
        self._key: dict[tuple[int, int, str], list[str]] = defaultdict(list)
        for signal in get_signals(doc) if signals else ():
            if signal.edge:
                entry, target = self._entry(signal.edge.source), self._entry(signal.edge.target)
                name = entry and target and _edge_name(entry, target, signal.edge.relation)
            else:
                entry = self._entry(signal.node)
                is_drawn = entry and entry is not entries[0]
                name = entry and is_drawn and f"{entry.relation} ({entry.numbers})"
            if entry and name:
                kind = ", ".join(dict.fromkeys([signal.type, signal.subtype]))
                words = " … ".join(map(_quoted, signal.tokens))
                described = f"{kind} “{words}”" if words else kind
                self._key[entry.first, entry.last, name].append(described)
                self.signal_tokens |= tokens_of(signal.tokens)

    def shapes(self, diagram: Diagram, y: int) -> Iterator[Line | Text]:
        """`y` is the diagram's bottom."""
        room = diagram.columns.width - 2 * MARGIN
        for source, target, relation in self._edges:
            y += GAP
            extents = diagram.extent(source), diagram.extent(target)
            start, end = (sum(extent) // 2 for extent in extents)
            start -= DROP * (abs(end - start) < DROP)  # one span lies in the middle of the other
            for left, right in extents:
                yield Line([(left, y), (right, y)], "faint")
            points = [(start, y), (start, y + DROP), (end, y + DROP), (end, y)]
            yield Line(points, "secondary", thickness=1.5, has_arrow=True)
            name = _edge_name(source, target, relation)
            reach = round(min(LABEL_SIZE * width_of(name), room) / 2)
            x = min(max((start + end) // 2, MARGIN + reach), MARGIN + room - reach)
            at = x, y + DROP + LABEL_LEADING
            yield (label := Text("relation", at, label_lines(name, room), "secondary"))
            y = label.bottom
        rows = [f"{name}: {'; '.join(found)}" for (*_, name), found in sorted(self._key.items())]
        lines = [line for row in ["Signals", *rows] for line in label_lines(printable(row), room)]
        if rows:
            yield Text("key", (MARGIN, y + GAP + LABEL_LEADING), lines, "signal")

    def _entry(self, node: Node | None) -> Entry | None:
        return self._entries.get(_tokens(node)) if node else None


def _tokens(node: Node) -> tuple[int, int]:
    return node.span.start, node.span.end


def _edge_name(source: Entry, target: Entry, relation: str) -> str:
    return f"{relation} ({source.numbers} to {target.numbers})"


def _quoted(span: Span) -> str:
    if len(span) <= QUOTED:
        return span.text
    return f"{span[: QUOTED // 2].text} … {span[-QUOTED // 2 :].text}"

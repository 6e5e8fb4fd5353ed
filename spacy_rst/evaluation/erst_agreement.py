"""How far two annotators agree on signals and on secondary edges.

A signal's relation is told by the start of its node's head EDU. So two signals can match where the
nodes above them differ, as those of a flat list and of a nested one do.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..doc.erst import get_secondary_edges, get_signals
from ..doc.record import Json
from .agreement import ConfusionMatrix
from .alignment import AlignedDoc, Alignment, Extent
from .parseval import Tally
from .score_report import commonest_first, micro_average


class _Signal(NamedTuple):
    """A signal on the common scale.

    heads: where its node's head starts, or where those of its edge's source and target do.
    words: the runs of text that it covers.
    """

    heads: tuple[int, ...]
    type: str
    subtype: str
    words: tuple[Extent, ...]


class _Edge(NamedTuple):
    """A secondary edge on the common scale. Its `ends` are sorted, whatever its direction."""

    ends: tuple[Extent, ...]
    source: Extent
    relation: str


# What two items must share to match. An item for which this is empty is not counted.
Measures = dict[str, Callable[[Any], Hashable]]
SIGNAL_MEASURES: Measures = {
    "type": lambda signal: (signal.heads, signal.type),
    "subtype": lambda signal: (signal.heads, signal.type, signal.subtype),
    "words": lambda signal: signal.words and (signal.words, signal.type),
    "full": lambda signal: signal,
}
EDGE_MEASURES: Measures = {
    "span": lambda edge: edge.ends,
    "direction": lambda edge: (edge.ends, edge.source),
    "relation": lambda edge: (edge.ends, edge.relation),
    "full": lambda edge: edge,
}
Sides = tuple[Sequence[Any], Sequence[Any]]  # the signals, or the edges, of a document's A and B


class ErstAgreement:
    """Collects the signals and secondary edges of pairs of documents.

    Signals are compared in each document where both sides have some, since a text without any has
    not been annotated for them. But many annotated texts have no secondary edge, so edges are
    compared in all documents, if each side has one anywhere.
    """

    def __init__(self) -> None:
        self._signals: list[Sides] = []
        self._edges: list[Sides] = []
        self._signal_types: ConfusionMatrix = Counter()

    def add(self, alignment: Alignment) -> None:
        """Record one document's two annotations."""
        a, b = alignment.a, alignment.b
        self._edges.append((_edges_of(a), _edges_of(b)))
        self._signals.append(signals := (_signals_of(a), _signals_of(b)))
        if all(signals):
            types = [_labels((s.heads, s.type) for s in side) for side in signals]
            self._signal_types.update(
                (types[0].get((edu,), "none"), types[1].get((edu,), "none"))
                for edu in a.edu_starts() & b.edu_starts()
            )

    def scores(self) -> Json:
        """Return B's scores against A, for "signals" and "secondary_edges", or None for either."""
        signals, edges = self._compared()
        by_type: dict[str, Tally] = defaultdict(Tally)
        for sides in signals:
            for name in {signal.type for side in sides for signal in side}:
                a, b = ([signal for signal in side if signal.type == name] for side in sides)
                by_type[name] += _tally((a, b), SIGNAL_MEASURES["full"])
        of_signals = {**_scores(signals, SIGNAL_MEASURES), "by_type": commonest_first(by_type)}
        return {
            "signals": of_signals if signals else None,
            "secondary_edges": _scores(edges, EDGE_MEASURES) if edges else None,
        }

    def confusions(self) -> Iterator[tuple[str, ConfusionMatrix]]:
        """Yield the name and the confusion matrix of each of the two layers that is compared.

        For signals, an item is an EDU that both sides have, and its label is the types that signal
        its relation. For edges, it is two nodes that both sides join, with the relation.
        """
        signals, edges = self._compared()
        if signals:
            yield "signals", self._signal_types
        if edges:
            labels = ([_labels((e.ends, e.relation) for e in side) for side in d] for d in edges)
            pairs = ((a[ends], b[ends]) for a, b in labels for ends in a.keys() & b.keys())
            yield "secondary_edges", Counter(pairs)

    def notes(self) -> Iterator[str]:
        """Yield a sentence for each layer that only one side has, in some documents or in all."""
        signals, edges = self._compared()
        if one_sided := sum(map(any, self._signals)) - len(signals):
            yield (
                "Signals are not compared in the documents where only one side has them: "
                f"{one_sided} of {len(self._signals)}."
            )
        if not edges and any(map(any, self._edges)):
            yield "Secondary edges are not compared, since only one side has them."

    def _compared(self) -> tuple[list[Sides], list[Sides]]:
        both_have_edges = all(map(any, zip(*self._edges, strict=True)))
        return list(filter(all, self._signals)), self._edges if both_have_edges else []


def _signals_of(side: AlignedDoc) -> list[_Signal]:
    signals = []
    for signal in get_signals(side.doc):
        nodes = signal.edge[:2] if signal.edge else [signal.node]
        heads = tuple(side.positions[node.head.start] for node in nodes if node)
        words = _runs(map(side.extent, signal.tokens))
        signals.append(_Signal(heads, signal.type.lower(), signal.subtype.lower(), words))
    return signals


def _edges_of(side: AlignedDoc) -> list[_Edge]:
    edges = []
    for source, target, relation in get_secondary_edges(side.doc):
        ends = side.extent(source.span), side.extent(target.span)
        edges.append(_Edge(tuple(sorted(ends)), ends[0], relation.lower()))
    return edges


def _runs(extents: Iterable[Extent]) -> tuple[Extent, ...]:
    """Merge the extents that touch or overlap, so that it does not matter how words are listed."""
    runs: list[Extent] = []
    for start, end in sorted(extents):
        if runs and start <= runs[-1][1]:
            start, end = runs[-1][0], max(end, runs.pop()[1])
        runs.append((start, end))
    return tuple(runs)


def _labels(named: Iterable[tuple[Hashable, str]]) -> dict[Hashable, str]:
    """Return one label for each item, which joins all of its names."""
    names = defaultdict(set)
    for item, name in named:
        names[item].add(name)
    return {item: "+".join(sorted(all_names)) for item, all_names in names.items()}


def _tally(sides: Sides, key: Callable[[Any], Hashable]) -> Tally:
    a, b = (Counter(filter(None, map(key, side))) for side in sides)
    return Tally(shared=(a & b).total(), predicted=b.total(), gold=a.total())


def _scores(documents: Sequence[Sides], measures: Measures) -> Json:
    scores = {
        name: micro_average([_tally(sides, key) for sides in documents])
        for name, key in measures.items()
    }
    return {"documents": len(documents), **scores}

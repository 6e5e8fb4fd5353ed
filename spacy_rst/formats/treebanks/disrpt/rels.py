"""DISRPT's `.rels`: a row for each relation between two EDUs, as rst2dep makes them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ....doc.annotations import get_edus, get_meta, get_tree
from ....doc.erst import extent_of, get_secondary_edges, get_signals
from ....errors import RstError
from ....tree.node import Node, fold, leaves, separate_roots
from ...jsonl import has_sentences
from ..annotated import ranges_of
from ..links import MARKERS
from .original import Original

HEADER = (
    "doc\tunit1_toks\tunit2_toks\tunit1_txt\tunit2_txt\tu1_raw\tu2_raw\ts1_toks\ts2_toks\t"
    "unit1_sent\tunit2_sent\tdir\trel_type\torig_label\tlabel\n"
)
GAP = " <*> "  # between the parts of an interrupted unit


class Relation(NamedTuple):
    """Between two EDUs, by their indices."""

    dependent: int
    head: int
    name: str
    is_explicit: bool


def serialize(docs: Iterable[Doc]) -> Iterator[bytes]:
    yield HEADER.encode()
    for number, doc in enumerate(docs, 1):
        name = str(get_meta(doc).get("id", number))
        rows = ("\t".join(" ".join(cell.split()) for cell in (name, *row)) for row in _rows(doc))
        yield "".join(f"{row}\n" for row in rows).encode()


def _rows(doc: Doc) -> Iterator[list[str]]:
    """Tokens are numbered as in the .tok and .conllu files of the same Doc."""
    root, edus = get_tree(doc), get_edus(doc)
    if root is None:
        if doc.text.strip():
            raise RstError(
                "This format holds relations, and the document has none. Parse it first."
            )
        return
    words = Original.of(doc).words
    forms = [row.form for word in words.values() for row in word.rows]
    before = [0, *accumulate(len(words[t.i].rows) if t.i in words else 0 for t in doc)]
    sentences = (
        {token.i: span for span in doc.sents for token in span} if has_sentences(doc) else {}
    )

    def described(spans: list[Span]) -> tuple[str, str, str]:
        """The numbers of their words, those words, and the text."""
        spans = _joined(spans)
        runs = [range(before[span.start], before[span.end]) for span in spans]
        return (
            ranges_of(index + 1 for run in runs for index in run),
            GAP.join(" ".join(forms[run.start : run.stop]) for run in runs),
            GAP.join(span.text for span in spans),
        )

    relations = _relations(doc, root)
    starts = list(range(len(edus)))  # the first EDU of each one's unit
    for relation in filter(_joins_parts, relations):
        starts[relation.dependent] = starts[relation.head]
    units = defaultdict(list)
    for edu, start in zip(edus, starts, strict=True):
        units[start].append(edu)
    seen = set()
    for relation in relations:
        dependent, head = relation.dependent, starts[relation.head]
        pair = min(dependent, head), max(dependent, head)
        if _joins_parts(relation) or dependent == head or pair in seen:
            continue
        seen.add(pair)
        both = [units.get(edu, [edus[edu]]) for edu in pair]
        own = [described(unit) for unit in both]
        around = [
            described([sentences.get(unit[0].start, doc[unit[0].start : unit[-1].end])])[:2]
            for unit in both
        ]
        yield [
            *(
                cell
                for cells in (*zip(*own, strict=True), *zip(*around, strict=True))
                for cell in cells
            ),
            "1>2" if dependent < head else "1<2",
            "explicit" if relation.is_explicit else "implicit",
            *[relation.name] * 2,
        ]


def _relations(doc: Doc, root: Node) -> list[Relation]:
    """In the order of their dependents. A further nucleus depends on the one before it."""
    signals = [signal for signal in get_signals(doc) if signal.type in MARKERS]
    explicit = {extent_of(signal.node) if signal.node else signal.edge for signal in signals}
    numbers = {id(leaf): number for number, leaf in enumerate(leaves(root))}
    first: dict[tuple[int, int], int] = {}  # each node's head, by its first nucleus
    last: dict[tuple[int, int], int] = {}  # and by its last
    found = []

    def attach(node: Node, _: object) -> None:
        own = extent_of(node)
        if not node.children:
            first[own] = last[own] = numbers[id(node)]
            return
        nuclei = [extent_of(child) for child in node.children if child.role == "nucleus"]
        first[own], last[own] = first[nuclei[0]], last[nuclei[-1]]
        previous = {later: last[earlier] for earlier, later in pairwise(nuclei)}
        for child in node.children:
            if (extent := extent_of(child)) != nuclei[0]:
                head = previous.get(extent, first[own])
                found.append(
                    Relation(first[extent], head, child.relation or "", extent in explicit)
                )

    for tree in separate_roots(root):
        fold(tree, attach)
    for edge in get_secondary_edges(doc):
        ends = first[extent_of(edge.source)], last[extent_of(edge.target)]
        found.append(Relation(*ends, edge.relation, edge in explicit))
    return sorted(found, key=lambda relation: relation.dependent)


def _joins_parts(relation: Relation) -> bool:
    return relation.name.lower().startswith("same")


def _joined(spans: list[Span]) -> list[Span]:
    """Neighbours as one Span."""
    joined = spans[:1]
    for span in spans[1:]:
        if span.doc[joined[-1].end : span.start].text.strip():
            joined.append(span)
        else:
            joined[-1] = span.doc[joined[-1].start : span.end]
    return joined

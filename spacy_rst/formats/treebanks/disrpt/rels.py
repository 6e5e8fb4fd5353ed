"""DISRPT's .rels format, with a row for each relation between two EDUs, as rst2dep makes them."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ....doc.annotations import get_edus, get_meta, get_tree
from ....doc.erst import Extent, extent_of, get_secondary_edges, get_signals
from ....errors import RstError
from ....tree.disrpt import SAME_UNIT, disrpt_label
from ....tree.node import UNATTACHED, Node, fold, leaves, nuclei_of, separate_roots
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
    """A relation between two EDUs, which are given by their indices.

    is_explicit: whether it has a `dm` or `orphan` signal.
    """

    dependent: int
    head: int
    name: str
    is_explicit: bool


def serialize(docs: Iterable[Doc]) -> Iterator[bytes]:
    """Yield the header, then the rows of each Doc. Raises RstError if one has text but no tree."""
    yield HEADER.encode()
    for number, doc in enumerate(docs, 1):
        name = str(get_meta(doc).get("id", number))
        rows = ("\t".join(" ".join(cell.split()) for cell in (name, *row)) for row in _rows(doc))
        yield "".join(f"{row}\n" for row in rows).encode()


def _rows(doc: Doc) -> Iterator[list[str]]:
    """Yield the cells of each row, except for the document's name.

    Tokens are numbered as in the .tok and .conllu files written from the same Doc.
    """
    root, edus = get_tree(doc), get_edus(doc)
    if root is None:
        if doc.text.strip():
            raise RstError(
                "This format holds relations, and the document has none. Parse it first."
            )
        return
    words = Original.of(doc).words
    forms = [row.form for word in words.values() for row in word.rows]
    # For each token of the Doc, the number of syntactic words before it.
    before = [0, *accumulate(len(words[t.i].rows) if t.i in words else 0 for t in doc)]
    sentences = (
        {token.i: span for span in doc.sents for token in span} if has_sentences(doc) else {}
    )

    def described(spans: list[Span]) -> tuple[str, str, str]:
        """Return the numbers of the spans' words, those words, and the raw text."""
        spans = _joined(spans)
        runs = [range(before[span.start], before[span.end]) for span in spans]
        return (
            ranges_of(index + 1 for run in runs for index in run),
            GAP.join(" ".join(forms[run.start : run.stop]) for run in runs),
            GAP.join(span.text for span in spans),
        )

    def unit_cells(unit: list[Span]) -> tuple[str, ...]:
        """Describe a unit, and then its sentence, for which there is no column of raw text."""
        sentence = sentences.get(unit[0].start, doc[unit[0].start : unit[-1].end])
        return described(unit) + described([sentence])[:2]

    relations = _relations(doc, root)
    starts = list(range(len(edus)))  # the first EDU of each one's unit
    for relation in filter(_is_same_unit, relations):
        starts[relation.dependent] = starts[relation.head]
    units = defaultdict(list)
    for edu, start in zip(edus, starts, strict=True):
        units[start].append(edu)
    seen = set()
    for relation in relations:
        dependent, head = relation.dependent, starts[relation.head]
        pair = min(dependent, head), max(dependent, head)
        if _is_same_unit(relation) or dependent == head or pair in seen:
            continue
        seen.add(pair)
        first, second = (unit_cells(units.get(edu, [edus[edu]])) for edu in pair)
        yield [
            *chain.from_iterable(zip(first, second, strict=True)),
            "1>2" if dependent < head else "1<2",
            "explicit" if relation.is_explicit else "implicit",
            relation.name,
            _shared_label(relation.name),
        ]


def _relations(doc: Doc, root: Node) -> list[Relation]:
    """Return the tree's relations and secondary edges, in the order of their dependents.

    A nucleus after the first depends on the one before it.
    """
    signals = [signal for signal in get_signals(doc) if signal.type in MARKERS]
    explicit = {extent_of(signal.node) if signal.node else signal.edge for signal in signals}
    numbers = {id(leaf): number for number, leaf in enumerate(leaves(root))}
    first: dict[Extent, int] = {}  # each node's head, by its first nucleus
    last: dict[Extent, int] = {}  # and by its last
    relations = []

    def attach(node: Node, _: object) -> None:
        key = extent_of(node)
        if not node.children:
            first[key] = last[key] = numbers[id(node)]
            return
        nuclei = list(map(extent_of, nuclei_of(node)))
        first[key], last[key] = first[nuclei[0]], last[nuclei[-1]]
        previous = {later: last[earlier] for earlier, later in pairwise(nuclei)}
        for child in node.children:
            if (extent := extent_of(child)) != nuclei[0]:
                head = previous.get(extent, first[key])
                name = child.relation or ""
                relations.append(Relation(first[extent], head, name, extent in explicit))

    for tree in separate_roots(root):
        fold(tree, attach)
    for edge in get_secondary_edges(doc):
        ends = first[extent_of(edge.source)], last[extent_of(edge.target)]
        relations.append(Relation(*ends, edge.relation, edge in explicit))
    attached = (relation for relation in relations if relation.name != UNATTACHED)
    return sorted(attached, key=lambda relation: relation.dependent)


def _is_same_unit(relation: Relation) -> bool:
    return disrpt_label(relation.name) == SAME_UNIT


def _shared_label(relation: str) -> str:
    """Return one of the shared task's 17 labels or, with a warning, the relation's own name."""
    if not (label := disrpt_label(relation)):
        warnings.warn(
            f"DISRPT has no label for the relation {relation!r}, so the column `label` has that "
            "name too.",
            stacklevel=1,
        )
    return label or relation


def _joined(spans: list[Span]) -> list[Span]:
    """Merge the Spans that only whitespace separates."""
    joined = spans[:1]
    for span in spans[1:]:
        if span.doc[joined[-1].end : span.start].text.strip():
            joined.append(span)
        else:
            joined[-1] = span.doc[joined[-1].start : span.end]
    return joined

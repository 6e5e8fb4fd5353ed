"""Build the report of `stats`: what a treebank holds, and what is unfinished in it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

from spacy.tokens import Doc

from ..doc.annotations import RELATIONS
from ..doc.erst import Signal, extent_of, get_secondary_edges, get_signals
from ..doc.outline import Entry, outline
from ..doc.record import Json
from ..formats.treebanks.units import UNLABELLED
from ..tree.node import SPAN, UNATTACHED
from .treebank import Treebank

VERSION = 1  # of the JSON report
NUCLEARITIES = ("NS", "SN", "NN")
QUOTED = 8  # how many tokens of an unattached EDU to quote


class _Counts(NamedTuple):
    """One document's counts. Its depth is 0 if it has no tree above its EDUs."""

    edus: int
    tokens: int
    depth: int
    relations: Counter[tuple[str, str]]  # by name and nuclearity
    signals: Counter[tuple[str, str, str]]  # by type, subtype and relation
    secondary_edges: Counter[str]  # by relation


def count(treebank: Treebank, *, by_folder: bool) -> Json:
    """Count a treebank's documents, EDUs, relations, signals and more, and list its problems.

    A problem is something for an annotator to look at, such as an unattached EDU.
    by_folder: whether to give the counts of each subfolder too.
    """
    documents, problems = [], []
    folders = defaultdict(list)
    for document in treebank:
        entries = outline(document.doc)
        counts = _Counts(
            edus=sum(not entry.children for entry in entries),
            tokens=sum(not token.is_space for token in document.doc),
            depth=_depth(entries),
            relations=Counter(
                (name.lower(), order) for _, name, order in counted_relations(entries)
            ),
            signals=Counter(map(_signal_names, get_signals(document.doc))),
            secondary_edges=Counter(e.relation.lower() for e in get_secondary_edges(document.doc)),
        )
        folders[treebank.path_of(document.file).parent.as_posix()].append(counts)
        documents.append({"document": document.name, **_totals([counts])})
        problems += [{"document": document.name, **p} for p in _problems(document.doc, entries)]
    return {
        "version": VERSION,
        "skipped": len(treebank.left_out),
        **_totals([counts for folder in folders.values() for counts in folder]),
        "by_folder": {name: _totals(folders[name]) for name in sorted(folders) if by_folder},
        "by_document": documents,
        "problems": problems,
    }


def _totals(documents: list[_Counts]) -> Json:
    by_name: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(NUCLEARITIES, 0))
    for counts in documents:
        for (name, nuclearity), count in counts.relations.items():
            by_name[name][nuclearity] += count
    commonest = sorted(by_name, key=lambda name: (-sum(by_name[name].values()), name))
    depths = [counts.depth for counts in documents if counts.depth]
    signals = [item for counts in documents for item in counts.signals.items()]
    edges = _summed(item for counts in documents for item in counts.secondary_edges.items())
    return {
        "documents": len(documents),
        "edus": sum(counts.edus for counts in documents),
        "tokens": sum(counts.tokens for counts in documents),
        "mean_depth": fmean(depths) if depths else None,
        "max_depth": max(depths, default=None),
        "relations": {name: by_name[name] for name in commonest},
        "signals": {
            "total": sum(count for _, count in signals),
            "by_type": _summed((type, count) for (type, _, _), count in signals),
            "by_subtype": _grouped([(type, subtype, n) for (type, subtype, _), n in signals]),
            "by_relation": _grouped([(name, type, n) for (type, _, name), n in signals]),
        },
        "secondary_edges": {"total": sum(edges.values()), "by_relation": edges},
    }


def _summed(counts: Iterable[tuple[str, int]]) -> dict[str, int]:
    """Return the sum of each name's counts, the largest first."""
    sums: Counter[str] = Counter()
    for name, count in counts:
        sums[name] += count
    return dict(sorted(sums.items(), key=lambda item: (-item[1], item[0])))


def _grouped(counts: Iterable[tuple[str, str, int]]) -> dict[str, dict[str, int]]:
    """Return the sums of the second names under each first name, the largest group first."""
    groups = defaultdict(list)
    for group, name, count in counts:
        groups[group].append((name, count))
    order = _summed((group, count) for group in groups for _, count in groups[group])
    return {group: _summed(groups[group]) for group in order}


def _signal_names(signal: Signal) -> tuple[str, str, str]:
    """Return a signal's type, its subtype and its relation, which on a root is "span"."""
    owner = signal.edge or signal.node
    relation = owner.relation if owner and owner.relation else SPAN
    return signal.type.lower(), signal.subtype.lower(), relation.lower()


def _is_joint_root(entry: Entry) -> bool:
    """Return whether a node only holds together the separate trees of a file."""
    return not entry.parent and {child.node.relation for child in entry.children} == {UNATTACHED}


def _depth(entries: list[Entry]) -> int:
    return max(entry.depth for entry in entries) - _is_joint_root(entries[0]) if entries else 0


def counted_relations(entries: list[Entry]) -> Iterator[tuple[Entry, str, str]]:
    """Yield each relation's node, name and nuclearity.

    Each satellite counts once, and so does each multinuclear relation, however many nuclei it has.
    What only joins unattached parts is no relation.
    """
    for parent in (entry for entry in entries if entry.children):
        for child in parent.children:
            if child.node.role == "satellite" and child.node.relation != UNATTACHED:
                yield child, _name(child), "SN" if child.first < parent.nuclei[0].first else "NS"
        if len(parent.nuclei) > 1 and parent.nuclei[0].node.relation != UNATTACHED:
            yield from ((parent, name, "NN") for name in dict.fromkeys(map(_name, parent.nuclei)))


def _name(entry: Entry) -> str:
    return UNLABELLED if entry.node.relation == SPAN else str(entry.node.relation)


def _problems(doc: Doc, entries: list[Entry]) -> Iterator[Json]:
    if not entries:
        yield {"kind": "no EDUs", "edus": None, "detail": ""}
    elif len(entries) > 1 and not entries[0].children:
        yield _problem("no tree", entries[0], entries[-1], "")
    elif _is_joint_root(entries[0]):
        roots = entries[0].children
        if len(trees := [root for root in roots if root.children]) > 1:
            detail = f"{len(trees)} trees: {', '.join(tree.numbers for tree in trees)}"
            yield _problem("several roots", trees[0], trees[-1], detail)
        for edu in (root for root in roots if not root.children):
            yield _unattached(edu)
    for entry in entries:
        if entry.node.role == "satellite" and entry.node.relation == UNATTACHED:
            yield _unattached(entry)
    for entry, detail in _undeclared(doc, entries):
        yield _problem("undeclared relation", entry, entry, detail)


def _unattached(entry: Entry) -> Json:
    span = entry.node.span
    quoted = span[:QUOTED].text + " …" * (len(span) > QUOTED)
    return _problem("unattached span" if entry.children else "unattached EDU", entry, entry, quoted)


def _undeclared(doc: Doc, entries: list[Entry]) -> Iterator[tuple[Entry, str]]:
    """Yield each use of a relation that the file's header does not declare in that role."""
    if not (declared := RELATIONS.get(doc)):
        return
    multinuclear = {name.lower() for name in declared.multinuclear}
    satellite = {name.lower() for name in declared.satellite}
    for entry, name, nuclearity in counted_relations(entries):
        if name.lower() not in (multinuclear if nuclearity == "NN" else satellite):
            role = " as multinuclear" if nuclearity == "NN" else " for a satellite"
            yield entry, name + role * (name.lower() in declared.names)
    by_extent = {extent_of(entry.node): entry for entry in entries}
    for source, _, name in get_secondary_edges(doc):
        if name.lower() not in declared.names:
            yield by_extent[extent_of(source)], f"{name} on a secondary edge"


def _problem(kind: str, first: Entry, last: Entry, detail: str) -> Json:
    return {"kind": kind, "edus": [first.first, last.last], "detail": detail}

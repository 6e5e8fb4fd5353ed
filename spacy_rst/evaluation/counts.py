"""What a treebank holds, and what an annotator should look at."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean

from spacy.tokens import Doc

from ..doc.annotations import RELATIONS
from ..doc.erst import extent_of, get_secondary_edges
from ..doc.outline import Entry, outline
from ..doc.record import Json
from ..formats.treebanks.units import UNLABELLED
from ..tree.node import SPAN, UNATTACHED
from .treebank import Treebank

VERSION = 1
NUCLEARITIES = ("NS", "SN", "NN")
QUOTED = 8  # tokens


@dataclass
class Counts:
    documents: int = 0
    edus: int = 0
    tokens: int = 0
    depths: list[int] = field(default_factory=list)
    relations: Counter[tuple[str, str]] = field(default_factory=Counter)  # with their nuclearity

    @classmethod
    def of(cls, doc: Doc, entries: list[Entry]) -> "Counts":
        return cls(
            documents=1,
            edus=sum(not entry.children for entry in entries),
            tokens=sum(not token.is_space for token in doc),
            depths=[depth] if (depth := _depth(entries)) else [],
            relations=Counter((name.lower(), order) for _, name, order in _relations(entries)),
        )

    def update(self, other: "Counts") -> None:
        self.documents += other.documents
        self.edus += other.edus
        self.tokens += other.tokens
        self.depths += other.depths
        self.relations.update(other.relations)

    def to_json(self) -> Json:
        by_name: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(NUCLEARITIES, 0))
        for (name, nuclearity), count in self.relations.items():
            by_name[name][nuclearity] = count
        commonest = sorted(by_name, key=lambda name: (-sum(by_name[name].values()), name))
        return {
            "documents": self.documents,
            "edus": self.edus,
            "tokens": self.tokens,
            "mean_depth": fmean(self.depths) if self.depths else None,
            "max_depth": max(self.depths, default=None),
            "relations": {name: by_name[name] for name in commonest},
        }


def count(treebank: Treebank, *, by_folder: bool) -> Json:
    total, documents, problems = Counts(), [], []
    folders: dict[str, Counts] = defaultdict(Counts)
    for document in treebank:
        entries = outline(document.doc)
        total.update(counts := Counts.of(document.doc, entries))
        if by_folder:
            folders[treebank.path_of(document.file).parent.as_posix()].update(counts)
        documents.append({"document": document.name, **counts.to_json()})
        problems += [{"document": document.name, **p} for p in _problems(document.doc, entries)]
    return {
        "version": VERSION,
        "skipped": len(treebank.left_out),
        **total.to_json(),
        "by_folder": {name: folders[name].to_json() for name in sorted(folders)},
        "by_document": documents,
        "problems": problems,
    }


def _is_joint_root(entry: Entry) -> bool:
    """Whether it only holds together the separate trees of a file."""
    return not entry.parent and {child.node.relation for child in entry.children} == {UNATTACHED}


def _depth(entries: list[Entry]) -> int:
    return max(entry.depth for entry in entries) - _is_joint_root(entries[0]) if entries else 0


def _relations(entries: list[Entry]) -> Iterator[tuple[Entry, str, str]]:
    """One for each satellite, and one for each row of nuclei, however long."""
    for parent in (entry for entry in entries if entry.children and not _is_joint_root(entry)):
        for child in parent.children:
            if child.node.role == "satellite":
                yield child, _name(child), "SN" if child.first < parent.nuclei[0].first else "NS"
        if len(parent.nuclei) > 1:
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
            span = edu.node.span
            quoted = span[:QUOTED].text + " …" * (len(span) > QUOTED)
            yield _problem("unattached EDU", edu, edu, quoted)
    for entry, detail in _undeclared(doc, entries):
        yield _problem("undeclared relation", entry, entry, detail)


def _undeclared(doc: Doc, entries: list[Entry]) -> Iterator[tuple[Entry, str]]:
    if not (declared := RELATIONS.get(doc)):
        return
    multinuclear = {name.lower() for name in declared.multinuclear}
    satellite = {name.lower() for name in declared.satellite}
    for entry, name, nuclearity in _relations(entries):
        if name.lower() not in (multinuclear if nuclearity == "NN" else satellite):
            role = " as multinuclear" if nuclearity == "NN" else " for a satellite"
            yield entry, name + role * (name.lower() in declared.names)
    by_extent = {extent_of(entry.node): entry for entry in entries}
    for source, _, name in get_secondary_edges(doc):
        if name.lower() not in declared.names:
            yield by_extent[extent_of(source)], f"{name} on a secondary edge"


def _problem(kind: str, first: Entry, last: Entry, detail: str) -> Json:
    return {"kind": kind, "edus": [first.first, last.last], "detail": detail}

"""The differences between two trees as the page shows them, with each list in one piece.

The scores compare binary trees, in which a list is a chain of spans that its annotator never made.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..doc.annotations import get_tree
from ..doc.outline import Entry, outline
from ..doc.record import Json
from ..evaluation.alignment import AlignedDoc, Alignment, Extent
from ..evaluation.differences import Side, find_differences
from ..tree.node import UNATTACHED, chained_children

Pair = tuple[str, Json, Json]  # the kind of a difference, and its place on each side


class _Join(NamedTuple):
    """A satellite with its nucleus, or a whole multinuclear group.

    members: the satellite or the nuclei, by their extents.
    whole: the node that covers just this, if the tree has one.
    """

    nuclearity: str
    members: dict[Extent, Entry]
    whole: Entry | None


def page_differences(alignment: Alignment) -> list[Pair]:
    """Return the differences in text order, larger places first.

    A place has the offsets "start" and "end", and says whether the side has what is in question, as
    "present". It may have a "split", the index of the node whose relation it is about, as "link",
    and that of the node to mark, as "node".
    """
    a, b = _Tree(alignment.a), _Tree(alignment.b)
    found: list[Pair] = [
        (difference.kind, _place(difference.a), _place(difference.b))
        for difference in find_differences(alignment)
        if difference.kind in ("text", "boundary")
    ]
    if a.has_tree and b.has_tree:
        found += [("span", ours, theirs) for ours, theirs in _spans(a, b)]
        found += [("span", theirs, ours) for ours, theirs in _spans(b, a)]
        found += [one for extent in a.joins if extent in b.joins for one in _labels(a, b, extent)]
    return sorted(found, key=lambda one: (one[1]["start"], -one[1]["end"], one[0]))


class _Tree:
    """The joins of one Doc's tree, by their extents on the common scale."""

    def __init__(self, aligned: AlignedDoc) -> None:
        self.aligned = aligned
        entries = outline(aligned.doc) if get_tree(aligned.doc) else []
        self.indices = {entry: index for index, entry in enumerate(entries)}
        self.joins: dict[Extent, _Join] = {}
        self._chained: set[Entry] = set()
        for entry in entries:
            if entry.children and entry not in self._chained:
                self._add(entry)
        self.has_tree = bool(self.joins) or len(entries) == 1
        groups = (join for join in self.joins.values() if join.nuclearity == "NN")
        self.items = {extent for group in groups for extent in group.members}

    def place(self, extent: Extent, link: Entry | None = None, mark: Entry | None = None) -> Json:
        """Return the place of a difference. Without `link`, this side has no such span."""
        span = self.aligned.covering(*extent)
        place = {"start": span.start_char, "end": span.end_char, "present": link is not None}
        if link is None:
            return place
        return place | {"link": self.indices[link], "node": self.indices[mark or link]}

    def _extent(self, entry: Entry) -> Extent:
        return self.aligned.extent(entry.node.span)

    def _add(self, entry: Entry) -> None:
        """Add a node's joins: its nuclei first, then the satellites after them, then the others."""
        first, last = entry.nuclei[0], entry.nuclei[-1]
        start, end = self._extent(first)[0], self._extent(last)[1]
        joins = [((start, end), "NN", self._nuclei(entry))] * (first is not last)
        satellites = [child for child in entry.children if child.node.role == "satellite"]
        after = [child for child in satellites if child.first > first.first]
        for child in [*after, *reversed(satellites[: len(satellites) - len(after)])]:
            own = self._extent(child)
            start, end = min(start, own[0]), max(end, own[1])
            joins.append(((start, end), "NS" if child.first > first.first else "SN", [child]))
        for extent, nuclearity, members in joins:
            if members[0].node.relation != UNATTACHED:
                whole = entry if extent == self._extent(entry) else None
                self.joins[extent] = _Join(nuclearity, {self._extent(m): m for m in members}, whole)

    def _nuclei(self, entry: Entry) -> list[Entry]:
        """Return a group's members. A model can only write a list as a chain, which is undone."""
        members = list(entry.nuclei)
        while (last := members[-1]).node.score is not None and last.parent:
            if not any(child is last.node for child in chained_children(last.parent.node)):
                break
            self._chained.add(last)
            members[-1:] = last.nuclei
        return members


def _place(side: Side) -> Json:
    return {"start": side.start, "end": side.end, "split": side.split, "present": side.present}


def _spans(this: _Tree, other: _Tree) -> Iterator[tuple[Json, Json]]:
    """Yield the two places of each span that only `this` has.

    Where both sides list some of its items, the mark is on the first one that only this side lists.
    """
    for extent, join in this.joins.items():
        if extent not in other.joins:
            extra = [member for at, member in join.members.items() if at not in other.items]
            if 0 < len(extra) < len(join.members) - 1:
                place = this.place(extent, extra[0])
            else:
                place = this.place(extent, [*join.members.values()][:2][-1], join.whole)
            yield place, other.place(extent)


def _labels(a: _Tree, b: _Tree, extent: Extent) -> Iterator[Pair]:
    """Yield the differences of a span that both sides have, each at a member that both have."""
    x, y = a.joins[extent], b.joins[extent]
    shared = [(x.members[at], y.members[at]) for at in x.members if at in y.members]
    names = [{member.relation.lower() for member in join.members.values()} for join in (x, y)]
    if x.nuclearity != y.nuclearity or names[0].isdisjoint(names[1]):
        pairs = shared[:2][-1:] or [([*x.members.values()][-1], [*y.members.values()][-1])]
    else:
        pairs = [(one, two) for one, two in shared if one.relation.lower() != two.relation.lower()]
    kind = "relation" if x.nuclearity == y.nuclearity else "nuclearity"
    return ((kind, a.place(extent, one), b.place(extent, two)) for one, two in pairs)

"""A tree as a file gives it, and its repair into a well-formed one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, product, takewhile

from spacy.tokens import Doc, Span

from ...doc.annotations import UNREAD, get_edus, set_flat_tree
from ...tree.flat import to_flat
from ...tree.node import SPAN, UNATTACHED, Node, Role, join
from ..source import Source
from .segments import Segment, doc_of, ends_sentence

# Some formats take the relation "span" to mean a sole nucleus. Where a satellite or one of several
# nuclei has that relation, as in MEGA-DT, they write this name instead.
UNLABELLED = "span-unlabelled"


@dataclass(eq=False, repr=False)
class Unit:
    """A node of a tree as a file gives it.

    Unlike a Node, it may be empty, have only one child, or skip part of the text.

    place: where the file has it, for messages.
    segment: its text, if it is a leaf.
    lacks_member: whether it is a multinuclear group of one nucleus.
    first, last, size: the indices of its first and last EDU, and how many EDUs it holds. `add_tree`
        fills them in.
    """

    place: str
    role: Role = "nucleus"
    relation: str = SPAN
    children: list["Unit"] = field(default_factory=list)
    segment: Segment | None = None
    lacks_member: bool = False
    first: int = 0
    last: int = 0
    size: int = 0

    @property
    def is_contiguous(self) -> bool:
        """Whether the unit holds every EDU from its first to its last."""
        return self.size == self.last - self.first + 1


def assemble(segments: Sequence[Segment], roots: Sequence[Unit], source: Source) -> Doc:
    """Return the Doc for a file's segments, which are in text order, with the trees over them."""
    doc = doc_of(segments, source.nlp)
    add_tree(doc, segments, roots, source)
    return doc


def add_tree(doc: Doc, segments: Sequence[Segment], roots: Sequence[Unit], source: Source) -> None:
    """Repair the trees under `roots` and store them on the Doc as one tree.

    Empty units are dropped, and an only child replaces its parent. Several roots form a partial
    tree, as in `tree.partial`, unless all are bare EDUs, in which case no tree is stored. The parts
    of a subtree that is still not contiguous are attached higher up, with a warning. The units are
    changed in place.

    doc: has an EDU for each of the `segments` that holds text.
    """
    filled = [segment for segment in segments if segment.text.strip()]
    if len(filled) < len(segments):
        note_unread(doc, "empty EDUs")
    numbers = {id(segment): number for number, segment in enumerate(filled)}
    for root in roots:
        root.role, root.relation = "nucleus", UNATTACHED
    top = Unit("the root", children=list(roots))
    _measure(top, numbers)
    if len(top.children) > 1:
        opens = _sentence_openings(get_edus(doc))
        top.children = _with_members_found(top.children, opens)
        if all(root.size == 1 for root in top.children):
            return
        top.children = _Forest(top.children, opens).outer_roots()
        _measure(top, numbers)
    elif not top.children:
        return
    if any(unit.lacks_member and len(unit.children) == 1 for unit in _walk(top)):
        note_unread(doc, "the relations of multinuclear groups with one member")
    for unit in reversed(_walk(top)):
        _simplify(unit)
    gapped = [unit for unit in _walk(top) if not unit.is_contiguous]
    if gapped:
        smallest = min(gapped, key=lambda unit: unit.size)
        source.warn(
            smallest.place,
            f"this subtree is not contiguous: it skips text between EDUs {smallest.first + 1} "
            f"and {smallest.last + 1}. Its parts are attached higher up, as are those of any "
            f"like it ({len(gapped)} in all). No text is lost.",
        )
    set_flat_tree(doc, to_flat(_to_node(top, get_edus(doc))))


def check_parents(
    parents: Mapping[str, str | None], places: Mapping[str, str], source: Source
) -> None:
    """Raise RstError unless every id leads up to a root, with no cycle or missing parent.

    parents: the parent of each id, or None for a root.
    places: where the file has each id, for messages.
    """
    rooted: set[str] = set()
    for start in parents:
        path: dict[str, None] = {}
        name: str | None = start
        while name is not None and name not in rooted:
            if name in path:
                cycle = list(path)[list(path).index(name) :]
                shown = " -> ".join([*cycle[:8], *["…"] * (len(cycle) > 8), name])
                raise source.error(places[name], f"its parents form a cycle: {shown}.")
            path[name] = None
            if (parent := parents[name]) is not None and parent not in parents:
                raise source.error(places[name], f"its parent {parent} is missing from the file.")
            name = parent
        rooted.update(path)


def note_unread(doc: Doc, name: str) -> None:
    """Record that the Doc's file held something that the Doc cannot, such as "empty EDUs"."""
    UNREAD.set(doc, [*(UNREAD.get(doc) or ()), name])


def _walk(top: Unit) -> list[Unit]:
    """Return a unit and all those below it, with parents before their children."""
    units = [top]
    for unit in units:
        units.extend(unit.children)
    return units


def _measure(top: Unit, numbers: Mapping[int, int]) -> None:
    """Set `first`, `last` and `size` of a unit and of all below it, and drop the empty ones.

    numbers: the EDU index of each segment that holds text, by the segment's `id()`.
    """
    for unit in reversed(_walk(top)):
        children = unit.children = [child for child in unit.children if child.size]
        if id(unit.segment) in numbers:
            unit.first = unit.last = numbers[id(unit.segment)]
            unit.size = 1
        elif children:
            _span_children(unit)


def _span_children(unit: Unit) -> None:
    unit.first = min(child.first for child in unit.children)
    unit.last = max(child.last for child in unit.children)
    unit.size = sum(child.size for child in unit.children)


def _simplify(unit: Unit) -> None:
    """Let a unit take the place of an only child, or else make sure that it has a nucleus."""
    children = unit.children
    nuclei = [child for child in children if child.role == "nucleus"] or children[:1]
    if len(children) == 1:
        unit.place, unit.children = children[0].place, children[0].children
    elif len(nuclei) == 1 and not unit.lacks_member:
        nuclei[0].role, nuclei[0].relation = "nucleus", SPAN


def _sentence_openings(edus: Sequence[Span]) -> list[bool]:
    """Return for each EDU, and for the end of the text, whether a sentence starts there."""
    pairs = pairwise(edus)
    inner = (ends_sentence(a) or "\n" in a.doc[a.end : b.start].text for a, b in pairs)
    return [True, *inner, True]


def _with_members_found(roots: list[Unit], opens: list[bool]) -> list[Unit]:
    """Anchor an adjacent root to each multinuclear group of one member, and return the rest.

    That root is most often the member that was detached. One in the same sentence goes first.
    """
    for in_sentence, is_after in product((True, False), repeat=2):
        free = {root.first if is_after else root.last + 1: root for root in roots}
        for edge in sorted(free, reverse=is_after):  # so that a root has grown before it is taken
            for unit in reversed(_walk(free[edge])):
                if unit.lacks_member and len(unit.children) == 1:
                    at = unit.children[0].last + 1 if is_after else unit.children[0].first
                    if at in free and not (in_sentence and opens[at]):
                        free[at].role = "satellite"
                        unit.children.append(free.pop(at))
                if unit.children:
                    _span_children(unit)
        roots = list(free.values())
    return roots


class _Forest:
    """The measured trees of a file with several roots, some of which may lie inside others.

    That happens when an annotator detaches a node, or splits an EDU: rstWeb then leaves the second
    half without a parent.
    """

    def __init__(self, roots: Sequence[Unit], opens: list[bool]) -> None:
        self.opens = opens
        self.parents: dict[Unit, Unit] = {}
        self.leaves: dict[int, Unit] = {}
        self.roots: dict[int, Unit] = {}  # by each of their EDUs
        for root in roots:
            for unit in _walk(root):
                self.parents.update(dict.fromkeys(unit.children, unit))
                if not unit.children:
                    self.leaves[unit.first], self.roots[unit.first] = unit, root

    def outer_roots(self) -> list[Unit]:
        """Give an anchor to each root that lies inside another tree, and return the rest."""
        stack: list[Unit] = []
        reached: dict[Unit, int] = {}
        for edu, root in sorted(self.roots.items()):
            if (before := reached.get(root)) is None:
                stack.append(root)
            else:
                loose = []
                while before < stack[-1].first and stack[-1].last < edu:
                    loose.append(stack.pop())
                self._fill_gap(before, loose[::-1], edu)
            reached[root] = edu
        return self._without_last_halves(stack)

    def _fill_gap(self, before: int, loose: list[Unit], after: int) -> None:
        """Anchor the roots that lie between two EDUs of one tree, each in its own sentence.

        Whole sentences are anchored to the largest subtree that ends before them.
        """
        ending = list(takewhile(lambda root: not self.opens[root.first], loose))
        rest = loose[len(ending) :]
        starting = list(takewhile(lambda root: not self.opens[root.last + 1], reversed(rest)))
        _anchor(ending, self.leaves[before])
        _anchor(starting, self.leaves[after])
        if whole := rest[: len(rest) - len(starting)]:
            largest = self.leaves[before]
            while self.parents[largest].last == before:
                largest = self.parents[largest]
            _anchor(whole, largest)

    def _without_last_halves(self, roots: list[Unit]) -> list[Unit]:
        """Anchor the bare EDUs that go on with the last sentence of a tree of several sentences."""
        sentences = list(accumulate(self.opens))
        halves: dict[Unit, list[Unit]] = {}
        host = None
        for root in roots:
            if host and root.size == 1 and not self.opens[root.first]:
                halves[host].append(root)
            else:
                halves[root] = []
                host = root if sentences[root.first] < sentences[root.last] else None
        for root, loose in halves.items():
            _anchor(loose, self.leaves[root.last])
        return list(halves)


def _anchor(loose: list[Unit], anchor: Unit) -> None:
    """Make roots the "unattached" satellites of a unit, which grows and keeps its own relation."""
    if loose:
        for root in loose:
            root.role = "satellite"
        anchor.children = [replace(anchor, role="nucleus", relation=SPAN), *loose]
        anchor.segment = None


def _contiguous_parts(unit: Unit) -> list[Unit]:
    """Return a unit's children in text order, replacing each that has a gap by its own parts."""
    parts, pending = [], list(unit.children)
    sole_nuclei = {id(child) for child in _sole_nucleus(unit)}
    while pending:
        part = pending.pop()
        if part.is_contiguous:
            parts.append(part)
            continue
        if id(part) in sole_nuclei:
            sole_nuclei.update(id(child) for child in _sole_nucleus(part))
        else:
            for child in part.children:
                if child.role == "nucleus":
                    child.role, child.relation = part.role, part.relation
        pending.extend(part.children)
    return sorted(parts, key=lambda part: part.first)


def _sole_nucleus(unit: Unit) -> list[Unit]:
    nuclei = [child for child in unit.children if child.role == "nucleus"]
    return nuclei if len(nuclei) == 1 else []


def _to_node(top: Unit, edus: Sequence[Span]) -> Node:
    units = [top]
    for unit in units:
        unit.children = _contiguous_parts(unit)
        units.extend(unit.children)
    built: dict[Unit, Node] = {}
    for unit in reversed(units):
        relation = SPAN if unit.relation == UNLABELLED else unit.relation
        if children := [built.pop(child) for child in unit.children]:
            built[unit] = join(_nuclei_grouped(children), unit.role, relation)
        else:
            built[unit] = Node(edus[unit.first], (), unit.role, relation)
    return built[top]


def _nuclei_grouped(children: list[Node]) -> list[Node]:
    """Give a row of nuclei a node of their own if satellites stand beside it.

    Those satellites belong to the row as a whole.
    """
    nuclei = [index for index, child in enumerate(children) if child.role == "nucleus"]
    first, end = nuclei[0], nuclei[-1] + 1
    if not 1 < len(nuclei) == end - first < len(children):
        return children
    return [*children[:first], join(children[first:end], "nucleus", SPAN), *children[end:]]

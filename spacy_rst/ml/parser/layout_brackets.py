"""The brackets that follow from the labels of a document's blocks. They count blocks, not EDUs."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...text.structure import first_endnote, kind_and_level
from .transitions import Action, Bracket

# How parts join, as in `Bracket`: a section's heading and body, a list's items, a reply and the
# message that it quotes, and a text and its notes.
SECTION = Action.SN, "heading"
LIST = Action.NN, "list|sequence|disjunction"
QUOTED = "background"
NOTES = Action.NS, "elaboration(?!-(attr|obj))|background"


class _Group(NamedTuple):
    """A section, body, list or item that is still open."""

    rank: int  # a block of the same or a lower rank ends it
    first: int  # its first block
    rule: tuple[Action, str] | tuple[()] = ()


def brackets_over(labels: Sequence[str], first: int = 0) -> Iterator[Bracket]:
    """Yield a bracket for each block, item, list and section, after the brackets inside it.

    A section is a heading and a body.

    labels: the label of each block.
    first: the number of the first of these blocks.
    """
    groups: list[_Group] = []
    for index, label in enumerate([*labels, "heading_1"], first):
        kind, level = kind_and_level(label)
        # Headings rank by level. Below them come a list, its items, their lists, and so on.
        list_rank = 10 + 2 * level
        rank = level if kind == "heading" else list_rank + (1 if kind == "item" else 2)
        while groups and groups[-1].rank >= rank:
            group = groups.pop()
            if group.first < index:
                yield Bracket(group.first, index, *group.rule)
        if kind == "heading":
            groups += [_Group(rank, index, SECTION), _Group(rank, index + 1)]
        elif kind == "item":
            if not groups or groups[-1].rank != list_rank:
                groups.append(_Group(list_rank, index, LIST))
            groups.append(_Group(rank, index))
        if index < first + len(labels):
            yield Bracket(index, index + 1)


def body_of(labels: Sequence[str], is_quoted: Sequence[bool]) -> range:
    """Return the blocks between the front matter and the quoted message or notes at the end."""
    first, end = int(labels[0] == "front_matter"), first_endnote(labels)
    while end > first and is_quoted[end - 1]:
        end -= 1
    return range(first, end)


def brackets_around(labels: Sequence[str], is_quoted: Sequence[bool]) -> Iterator[Bracket]:
    """Yield the brackets that make satellites of front matter, quoted messages and endnotes.

    A quoted message belongs to the answer below it, or to the whole reply if it comes last.

    is_quoted: for each block, whether it is part of a message that a mail quotes.
    """
    body, notes = body_of(labels, is_quoted), first_endnote(labels)
    for quoted, group in groupby(body, is_quoted.__getitem__):
        run = list(group)
        if quoted:
            answer = end = run[-1] + 1
            while end < body.stop and not (is_quoted[end] or labels[end].startswith("heading")):
                end += 1
            yield from joined(run[0], answer, end, Action.SN, QUOTED)
    yield from joined(body.start, body.stop, notes, Action.NS, QUOTED)
    yield from joined(body.start, notes, len(labels), *NOTES)
    yield from joined(0, body.start, len(labels), *SECTION)


def joined(
    start: int, middle: int, end: int, action: Action | None = None, relation: str = ""
) -> list[Bracket]:
    """Return the brackets that make a subtree of two subtrees, or none if one of them is empty."""
    parts = [Bracket(start, middle), Bracket(middle, end), Bracket(start, end, action, relation)]
    return parts if start < middle < end else []

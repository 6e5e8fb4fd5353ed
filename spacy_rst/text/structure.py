"""The result of analysing a text's layout: its blocks, and edits to what the models read.

All offsets count characters.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import RstError

DEEPEST = 99  # the depth of a list
DEPTH = "_[1-9][0-9]?"
KINDS = ("paragraph", "quote", "code", "formula", "table", "caption", "note", "front_matter")
VERBATIM = ("code", "formula", "table", "front_matter")
LABEL = re.compile(f"heading_[1-6]|item{DEPTH}|({'|'.join(KINDS)})({DEPTH})?")


class Block(NamedTuple):
    """A paragraph, heading, list item or the like. It runs from `start` up to the next block."""

    start: int
    label: str


class Edit(NamedTuple):
    """An instruction that the models read `reading`, as one word, in place of `start` to `end`.

    With an empty `reading` the stretch is hidden from them. The Doc's text is never changed.
    """

    start: int
    end: int
    reading: str = ""


class Unseen(Edit):
    """An edit that hides a comment or struck text, which is no part of what the text says."""

    __slots__ = ()


class Prefix(Edit):
    """An edit that hides what starts a line of plain text: a speaker and a time, or a ">"."""

    __slots__ = ()


class Aid(Edit):
    """An edit that is only for the models. A reader sees the text as it is written."""

    __slots__ = ()


class Structure(NamedTuple):
    """The blocks of a text, in order, and its edits. Where edits overlap, the later one wins."""

    blocks: list[Block]
    edits: list[Edit]


def kind_and_level(label: str) -> tuple[str, int]:
    """Split a block label, such as "heading_2", into its kind and its level.

    The level is that of a heading, or else the block's depth in lists, which is 0 outside any list.
    Raises RstError if the label is not a valid one.
    """
    if not (isinstance(label, str) and LABEL.fullmatch(label)):
        raise RstError(
            f"Unknown block label {label!r}. Choose from: heading_1 to heading_6; item_N, for a "
            f"list item at depth N; {', '.join(KINDS)}, with _N if they continue an item."
        )
    kind, _, level = label.rpartition("_")
    return (kind, int(level)) if level.isdigit() else (label, 0)


def label_at(kind: str, level: int) -> str:
    """Return the block label for a kind and a level. This is the inverse of `kind_and_level`."""
    return f"{kind}_{level}" if level else kind


def label_of(offset: int, blocks: Sequence[Block]) -> str:
    """Return the label of the block that holds an offset. There must be a block."""
    return blocks[max(0, bisect_right(blocks, offset, key=lambda block: block.start) - 1)].label


def first_endnote(labels: Sequence[str]) -> int:
    """Return the index of the first of the notes at a document's end, or the number of blocks.

    Code may stand among the notes, as the definitions of links do in Markdown.
    """
    first = len(labels)
    for index in reversed(range(len(labels))):
        if (kind := kind_and_level(labels[index])[0]) == "note":
            first = index
        elif kind not in VERBATIM:
            break
    return first


def seen_characters(text: str, structure: Structure) -> list[str]:
    """Return what a reader sees in place of each character, which is "" for markup.

    A space comes before each block. Code and the like stay as written, but for comments.
    """
    characters = list(text)
    verbatim = {label for _, label in structure.blocks if kind_and_level(label)[0] in VERBATIM}
    for edit in structure.edits:
        start, end, reading = edit
        if isinstance(edit, Aid) or start >= end:
            continue
        if isinstance(edit, Unseen) or label_of(start, structure.blocks) not in verbatim:
            characters[start:end] = [reading, *[""] * (end - start - 1)]
    for start, _ in structure.blocks:
        characters[start : start + 1] = [" " + seen for seen in characters[start : start + 1]]
    return characters

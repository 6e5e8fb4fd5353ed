"""The result of analysing a text's layout: its blocks, and edits to what the models read.

All offsets count characters.
"""

import re
from typing import NamedTuple

from ..errors import RstError

DEPTH = "_[1-9][0-9]?"
KINDS = ("paragraph", "quote", "code", "formula", "table", "caption", "note", "front_matter")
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

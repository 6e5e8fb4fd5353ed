"""What a reader finds in a text. Offsets count characters."""

import re
from typing import NamedTuple

from ..errors import RstError

DEPTH = "_[1-9][0-9]?"
LABEL = re.compile(f"heading_[1-6]|item{DEPTH}|(paragraph|quote|code|table|front_matter)({DEPTH})?")


class Block(NamedTuple):
    """It runs up to the next block."""

    start: int
    label: str


class Edit(NamedTuple):
    """The models read `reading`, as one word, in place of this stretch of the text."""

    start: int
    end: int
    reading: str = ""


class Structure(NamedTuple):
    blocks: list[Block]
    edits: list[Edit]  # a later one overrides an earlier one


def kind_and_level(label: str) -> tuple[str, int]:
    """The level is a heading's own, or else the depth in lists: 0 outside any."""
    if not (isinstance(label, str) and LABEL.fullmatch(label)):
        raise RstError(
            f"Unknown block label {label!r}. Choose from: heading_1 to heading_6; item_N, for a "
            "list item at depth N; paragraph, quote, code, table and front_matter, with _N if "
            "they continue an item."
        )
    kind, _, level = label.rpartition("_")
    return (kind, int(level)) if level.isdigit() else (label, 0)


def label_at(kind: str, level: int) -> str:
    return f"{kind}_{level}" if level else kind

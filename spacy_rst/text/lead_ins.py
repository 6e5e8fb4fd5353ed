"""Finding the lists that a lead-in, such as "We may close your account if:", introduces."""

import re
from collections.abc import Callable, Iterator, Sequence

from .lists import MARKER, Nesting, style_of
from .structure import kind_and_level, label_at

CONDITIONS = (
    r"if|unless|provided|providing|on condition|(as|so) long as|in (case|the event)"
    r"|wenn|falls|sofern|si|indien|tenzij|если"
)
SUBORDINATORS = (
    rf"{CONDITIONS}|when|whenever|where|whether|while|until|once|after|before|because|since"
    r"|although|except|including|such as|so that|in order|that|which|who|by|to|for|with|without"
)
OPEN_END = re.compile(
    rf"([:：,–—]|: ?-|\b({SUBORDINATORS}|are|is|includes?|must|shall|may|will|not|of))\Z", re.I
)
OPEN_ITEM = re.compile(r"[,;]\s*(and|or|and/or)?\Z", re.I)
LEADS = ("paragraph", "item", "quote")
LONGEST_MARKER = 30  # with the letters after it, which tell a clause's number from a quantity


def lead_ins(
    labels: Sequence[str], markers: Sequence[str], text_of: Callable[[int], str]
) -> Iterator[tuple[int, int]]:
    """Yield the index of each block that leads into a list, and that of the block after the list.

    labels, markers: each block's label, and what `marker_at` finds at its start.
    text_of: gives the text of the block at an index, without markup.
    """
    kinds, levels = zip(*map(kind_and_level, labels), strict=True) if labels else ((), ())
    depths = [0 if kind == "heading" else level for kind, level in zip(kinds, levels, strict=True)]
    for lead in range(len(labels) - 1):
        first = end = lead + 1
        if kinds[lead] not in LEADS or kinds[first] != "item" or depths[first] <= depths[lead]:
            continue
        ending = text_of(lead)[-LONGEST_MARKER:]
        runs_on = ending[-1:].isalnum() and OPEN_ITEM.search(text_of(first)[-LONGEST_MARKER:])
        if not (OPEN_END.search(ending) or runs_on):
            continue
        while end < len(labels) and depths[end] > depths[lead]:
            is_peer = kinds[end] == "item" and depths[end] <= depths[first]
            if is_peer and style_of(markers[end]) != style_of(markers[first]):
                break
            end += 1
        yield lead, end


def resumes(last_item: str, following: str) -> bool:
    """Tell whether the text after a list takes up the sentence that led into the list."""
    return last_item.endswith((",", ";")) and following[:1].islower()


def marker_at(text: str, start: int) -> str:
    """Return the list marker that stands at an offset, or "" if there is none."""
    marker = MARKER.match(text[start : start + LONGEST_MARKER])
    return marker[0] if marker else ""


def nested_by_markers(labels: Sequence[str], markers: Sequence[str]) -> list[str]:
    """Return the labels as the markers show them, for a document whose lists were typed by hand.

    A paragraph that starts with a marker becomes an item, and "(a)" goes below "7.1".
    """
    nesting, nested, indent = Nesting(), [], 0
    for label, marker in zip(labels, markers, strict=True):
        kind, level = kind_and_level(label)
        if kind == "item" or (label == "paragraph" and marker):
            indent = level or indent or 1
            nested.append(label_at("item", nesting.item(indent, marker)))
        elif level and kind != "heading":
            nested.append(label_at(kind, nesting.paragraph(level + 1)))
        else:
            nesting, indent = Nesting(), 0
            nested.append(label)
    return nested

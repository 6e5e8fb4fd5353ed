"""The files that MEGA-DT keeps beside each .dis, which give its sentences and paragraphs."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from ..source import Source
from .segments import BLANK_LINE, Segment, non_space_length

MERGE_COLUMNS = 11
SENTENCE, EDU, PARAGRAPH = 0, 9, 10


def add_layout(segments: list[Segment], tree_file: Source, *, unlabelled: bool) -> None:
    """Add sentence starts and paragraph breaks to segments, from the files beside their .dis.

    A .merge file gives both, and a file of sentences gives only those. A file that does not match
    the tree is ignored, with a warning.

    unlabelled: whether every relation is "span", as in MEGA-DT. Only then is a file of sentences
        used, because RST-DT has files of the same name that hold raw text.
    """
    if tree_file.content is not None:  # nothing lies beside a string
        return
    if merge := _companion(tree_file.path, "merge", ".merge"):
        _add_merge(segments, replace(tree_file, path=merge))
    elif unlabelled and (sentences := _companion(tree_file.path, "sentences", "")):
        _add_sentences(segments, replace(tree_file, path=sentences))


def _companion(path: Path, folder: str, suffix: str) -> Path | None:
    """Find the document's file with another suffix, in its own folder or the sibling `folder`."""
    name = path.stem + suffix
    places = path.parent / name, path.absolute().parent.parent / folder / name
    return next((place for place in places if place.is_file()), None)


def _add_merge(segments: list[Segment], source: Source) -> None:
    first_rows: dict[str, tuple[list[str], list[str] | None]] = {}  # and the row above
    previous = None
    for place, line in source.lines():
        row = [cell.strip() for cell in line.split("\t")]
        if len(row) < MERGE_COLUMNS:
            raise source.error(place, f"expected {MERGE_COLUMNS} columns, found {len(row)}.")
        first_rows.setdefault(row[EDU], (row, previous))
        previous = row
    if len(first_rows) != len(segments):
        counts = f"it has {len(first_rows)} EDUs and the tree has {len(segments)}"
        source.warn("EDU column", f"{counts}, so its sentences are not used.")
        return
    for segment, (row, previous) in zip(segments, first_rows.values(), strict=True):
        if not previous or row[SENTENCE] != previous[SENTENCE]:
            segment.sentence_starts = [0]
        if previous and row[PARAGRAPH] != previous[PARAGRAPH]:
            segment.text = BLANK_LINE + segment.text


def _add_sentences(segments: list[Segment], source: Source) -> None:
    starts = [0, *accumulate(non_space_length(line) for _, line in source.lines())]
    edges = [0, *accumulate(non_space_length(segment.text) for segment in segments)]
    if starts[-1] != edges[-1]:
        source.warn("text", "it differs from the tree's text, so its sentences are not used.")
        return
    for segment, start, end in zip(segments, edges, edges[1:], strict=False):
        inside = starts[bisect_left(starts, start) : bisect_left(starts, end)]
        segment.sentence_starts = [position - start for position in inside]

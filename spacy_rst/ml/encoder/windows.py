"""Cuts a document's word pieces into overlapping windows, and groups those into batches.

A document's windows are all of one length, and on a CPU only windows of one length share a batch.
So nothing is padded there, and no result depends on what else is in the batch.
"""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ...doc.words import Indices
from .pieces import Pieces

LENGTH_STEP = 4  # fewer distinct lengths make fuller batches


class Window(NamedTuple):
    """A run of word pieces that the encoder reads at once."""

    document: int  # its document's index in the batch
    ids: Indices  # of shape (length,)
    words: slice  # the words whose first piece is here
    positions: Indices  # where in the window those pieces are, of shape (words,)
    weights: NDArray[numpy.float32]  # its share in those words' vectors, of shape (words,)


def windows_over(pieces: Pieces, document: int, *, size: int, overlap: int) -> list[Window]:
    """Cover a document with the fewest evenly spaced windows of at most `size` pieces.

    A word's weights sum to 1 over the windows. The further it is from a window's edges, the more
    that window counts.

    document: the document's index in the batch.
    overlap: how many pieces neighbouring windows share at least.
    """
    total = len(pieces.ids)
    count = max(1, ceil((total - overlap) / (size - overlap)))
    needed = (total + (count - 1) * overlap) / count
    length = min(total, size, ceil(needed / LENGTH_STEP) * LENGTH_STEP)
    windows, sums = [], numpy.zeros(len(pieces.firsts), numpy.float32)
    for index in range(count):
        start = index * (total - length) // max(1, count - 1)
        words = slice(*numpy.searchsorted(pieces.firsts, [start, start + length]).tolist())
        positions = pieces.firsts[words] - start
        centrality = numpy.minimum(positions + 1, length - positions).astype(numpy.float32)
        sums[words] += centrality
        ids = pieces.ids[start : start + length]
        windows.append(Window(document, ids, words, positions, centrality))
    return [window._replace(weights=window.weights / sums[window.words]) for window in windows]


def batches_of(
    windows: Sequence[Window], *, pieces: int, pad: bool = False
) -> Iterator[list[Window]]:
    """Group the windows into batches, each with its longest window first.

    pieces: the most word pieces in a batch, with padding. A longer window is a batch of its own.
    pad: let windows of different lengths share a batch.
    """
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: -len(window.ids)):
        longest = len(batch[0].ids) if batch else 0
        is_full = (len(batch) + 1) * longest > pieces
        if batch and (is_full or (len(window.ids) < longest and not pad)):
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch

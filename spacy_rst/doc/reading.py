"""The words as the models read them: without markup, and mended where a line broke them."""

from dataclasses import dataclass
from typing import Any

import numpy
from numpy.typing import NDArray

from .words import Flags, Indices, Words


@dataclass(frozen=True)
class Reading:
    """Each array has an entry for each word that is read, and counts among all the words."""

    words: Words  # those that are read, with the texts that are read
    size: int  # the number of all words
    places: Indices
    firsts: Indices  # where a unit starts that starts with the word: at the `[` of a link, say
    ends: Indices  # after the last word that it stands for

    @classmethod
    def of(cls, words: Words) -> "Reading":
        size = len(words)
        if not (words.edits and size):
            return cls(words, size, numpy.arange(size), numpy.arange(size), numpy.arange(size) + 1)
        texts, is_spaced, ends = _edited(words)
        opens = numpy.flatnonzero(words.paragraph_starts)
        is_read = numpy.fromiter(map(bool, texts), bool, size)
        if len(opens):  # a block of markup alone is read as its first word
            is_read[opens] |= ~numpy.logical_or.reduceat(is_read, opens)
        places = numpy.flatnonzero(is_read)
        # Between two words, markup closes the first up to a new block or else up to a space.
        after_previous = numpy.append(0, places[:-1] + 1)
        space, block = (
            numpy.append(found, size)[numpy.searchsorted(found, after_previous)]
            for found in (numpy.flatnonzero(is_spaced), opens)
        )
        firsts = numpy.where(block <= places, block, numpy.minimum(space, places))
        read = Words(
            words.doc,
            [texts[place] or words.texts[place] for place in places.tolist()],
            words.tokens[places],
            numpy.minimum(space, block) <= places,
            block <= places,
            words.offsets[places],
        )
        ends = numpy.minimum(ends[places], numpy.append(firsts[1:], size))
        return cls(read, size, places, firsts, ends)

    def gather(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for every word: the highest of each read word and its opening markup."""
        edges = numpy.column_stack([self.firsts, self.places + 1]).ravel()
        return numpy.maximum.reduceat(numpy.append(values, values[:1]), edges)[::2]

    def scatter(self, values: NDArray[Any]) -> NDArray[Any]:
        """A value for every word: 0 for those that are not read."""
        spread = numpy.zeros(self.size, values.dtype)
        spread[self.places] = values
        return spread


def _edited(words: Words) -> tuple[list[str], Flags, Indices]:
    """For each word: what is read of it, whether a space is read before it, and where it ends."""
    starts = words.offsets
    stops = starts + numpy.fromiter(map(len, words.texts), int, len(words))
    edit_at = numpy.full(stops[-1], -1)
    for index, (start, end, _) in enumerate(words.edits):
        edit_at[start:end] = index
    kept = numpy.append(0, numpy.cumsum(edit_at < 0))
    is_spaced = kept[starts] > kept[numpy.append(0, stops[:-1])]
    is_spaced[0] = True
    counts = kept[stops] - kept[starts]
    texts = [
        text if count else "" for text, count in zip(words.texts, counts.tolist(), strict=True)
    ]
    is_mixed = (counts > 0) & (counts < stops - starts)
    ends = numpy.arange(len(words)) + 1
    insertions = {}
    for index, (start, end, reading) in enumerate(words.edits):
        word = stops.searchsorted(start, "right") if reading else len(words)
        if word < len(words) and edit_at[at := max(start, starts[word])] == index:
            insertions[at], is_mixed[word], ends[word] = reading, True, starts.searchsorted(end)
    for word in numpy.flatnonzero(is_mixed).tolist():
        characters = enumerate(words.texts[word], starts[word])
        text = "".join(c if edit_at[at] < 0 else insertions.get(at, "") for at, c in characters)
        is_spaced[word + 1 : word + 2] |= text[-1].isspace()
        texts[word] = text.strip()
    return texts, is_spaced, ends

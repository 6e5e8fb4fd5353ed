"""The words as the models read them: without markup, and rejoined where a line break split them."""

from dataclasses import dataclass
from typing import Any

import numpy
from numpy.typing import NDArray

from .words import Flags, Indices, Words


@dataclass(frozen=True)
class Reading:
    """The words that the models read, and the mapping between them and all words of the Doc.

    Each array has the shape (words read,), and its values are indices among all the words.

    words: the words that are read, with their edited texts.
    size: the number of all words.
    places: where each word that is read stands.
    firsts: where a unit that begins with this word starts. That includes opening markup, such as
        the `[` of a link.
    ends: the index after the last word that it stands for.
    """

    words: Words
    size: int
    places: Indices
    firsts: Indices
    ends: Indices

    @classmethod
    def of(cls, words: Words) -> "Reading":
        """Apply the edits of `words`, and leave out the words of which nothing remains."""
        size = len(words)
        if not (words.edits and size):
            return cls(words, size, numpy.arange(size), numpy.arange(size), numpy.arange(size) + 1)
        texts, is_spaced, ends = _edited(words)
        block_starts = numpy.flatnonzero(words.paragraph_starts)
        is_read = numpy.fromiter(map(bool, texts), bool, size)
        if len(block_starts):  # a block of markup alone is read as its first word
            is_read[block_starts] |= ~numpy.logical_or.reduceat(is_read, block_starts)
        places = numpy.flatnonzero(is_read)
        # Markup between two words belongs to the first of them up to the start of a new block,
        # or else up to the next space. The rest belongs to the second.
        after_previous = numpy.append(0, places[:-1] + 1)
        space, block = (
            numpy.append(marked, size)[numpy.searchsorted(marked, after_previous)]
            for marked in (numpy.flatnonzero(is_spaced), block_starts)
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
        """Map values of shape (all words,) to the shape (words read,).

        Each word that is read gets the highest value among itself and its opening markup.
        """
        edges = numpy.column_stack([self.firsts, self.places + 1]).ravel()
        return numpy.maximum.reduceat(numpy.append(values, values[:1]), edges)[::2]

    def scatter(self, values: NDArray[Any]) -> NDArray[Any]:
        """Map values of shape (words read,) to (all words,), with 0 for words that are not read."""
        spread = numpy.zeros(self.size, values.dtype)
        spread[self.places] = values
        return spread


def _edited(words: Words) -> tuple[list[str], Flags, Indices]:
    """Apply the edits to each word.

    Returns, for every word, the text that is read of it ("" for none), whether a space is read
    before it, and the index after the last word that it stands for.
    """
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

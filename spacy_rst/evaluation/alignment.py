"""Put two Docs of one text on a common scale of positions, whatever their tokens, spaces and typos.

If the texts differ only in whitespace, a position counts the non-space characters before it.
Otherwise it is a column in their Levenshtein alignment.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from rapidfuzz.distance import Levenshtein, Opcodes
from spacy.tokens import Doc, Span

from ..doc.annotations import get_edus
from ..errors import RstError

Extent = tuple[int, int]  # a start and an end on the common scale

EDITED_SHARE = 0.2  # the share of characters that may differ; unrelated texts differ in about 0.8
EXCERPT = 30  # characters to quote in an error message


@dataclass(frozen=True)
class AlignedDoc:
    """A Doc with its tokens' places on the common scale.

    positions: where each token starts, followed by where the Doc ends.
    """

    doc: Doc
    positions: Sequence[int]

    def extent(self, span: Span) -> Extent:
        """Return a span's start and end on the scale."""
        return self.positions[span.start], self.positions[span.end]

    def covering(self, start: int, end: int) -> Span:
        """Return the tokens that cover a stretch of the scale."""
        first = max(bisect_right(self.positions, start) - 1, 0)
        return self.doc[first : bisect_left(self.positions, end)]

    def edu_starts(self) -> set[int]:
        """Return the positions at which EDUs start."""
        return {self.positions[edu.start] for edu in get_edus(self.doc)}

    def word_starts(self) -> set[int]:
        """Return the positions at which non-space tokens start."""
        return set(self.positions) - {self.positions[-1]}


@dataclass(frozen=True)
class Alignment:
    """Two Docs on one scale. When they are scored, `a` is the gold.

    edits: the stretches of the scale where the texts differ in more than whitespace.
    """

    a: AlignedDoc
    b: AlignedDoc
    edits: Sequence[Extent] = ()


def align(a: Doc, b: Doc, *, typos: bool = True) -> Alignment:
    """Align two Docs of one text.

    typos: whether the texts may differ in more than whitespace.
    Raises RstError if they differ in over a fifth of their characters or, without `typos`, in any
    character but whitespace.
    """
    words = [[_without_spaces(token.text) for token in doc] for doc in (a, b)]
    texts = ["".join(side) for side in words]
    if texts[0] == texts[1]:
        return Alignment(AlignedDoc(a, _starts(words[0])), AlignedDoc(b, _starts(words[1])))
    limit = int(EDITED_SHARE * max(map(len, texts)))
    if Levenshtein.distance(texts[0], texts[1], score_cutoff=limit, score_hint=1) > limit:
        raise RstError(
            f"the texts differ {_first_edit(a, b)}. More than {EDITED_SHARE:.0%} of the "
            "characters differ, so these are not versions of one text."
        )
    if not typos:
        raise RstError(f"the texts differ {_first_edit(a, b)}. `compare` allows for typos.")
    marked = _with_boundaries(a, words[0]), _with_boundaries(b, words[1])
    text_a, text_b = ("".join(side) + "\n" for side in marked)
    blocks = Levenshtein.opcodes(text_a, text_b, score_hint=1)
    return Alignment(
        AlignedDoc(a, _positions(marked[0], blocks)),
        AlignedDoc(b, _positions(marked[1], blocks.inverse())),
        list(_edits(text_a, text_b, blocks)),
    )


def _first_edit(a: Doc, b: Doc) -> str:
    """Say where two texts first differ, in words for an error message."""
    text_a, text_b = _without_spaces(a.text), _without_spaces(b.text)
    pairs = enumerate(zip(text_a, text_b, strict=False))
    at = next((at for at, (x, y) in pairs if x != y), min(len(text_a), len(text_b)))
    starts = _starts([_without_spaces(edu.text) for edu in get_edus(a)])[:-1]
    return (
        f"from gold EDU {max(bisect_right(starts, at), 1)} on: leaving out spaces, the first has "
        f"{text_a[at : at + EXCERPT]!r} and the second has {text_b[at : at + EXCERPT]!r}"
    )


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _starts(pieces: list[str]) -> list[int]:
    return [0, *accumulate(map(len, pieces))]


def _with_boundaries(doc: Doc, words: list[str]) -> list[str]:
    """Put a line break before each word that starts an EDU, and a space before the other words.

    Boundaries are thus aligned as characters too, so that a typo beside one does not move it.
    """
    starts = {edu.start for edu in get_edus(doc)}
    return [word and ("\n" if i in starts else " ") + word for i, word in enumerate(words)]


def _columns(blocks: Opcodes) -> list[int]:
    """Return where each block starts when the two texts are written one above the other."""
    sizes = (max(b.src_end - b.src_start, b.dest_end - b.dest_start) for b in blocks)
    return [0, *accumulate(sizes)]


def _positions(marked: list[str], blocks: Opcodes) -> list[int]:
    """Return the column at which each of the source text's words starts, and the last one ends."""
    columns, starts = _columns(blocks), [block.src_start for block in blocks]
    located = ((at, bisect_right(starts, at) - 1) for at in _starts(marked))
    return [columns[block] + at - starts[block] for at, block in located]


def _edits(text_a: str, text_b: str, blocks: Opcodes) -> Iterator[Extent]:
    columns = _columns(blocks)
    for index, block in enumerate(blocks):
        old = text_a[block.src_start : block.src_end]
        new = text_b[block.dest_start : block.dest_end]
        if _without_spaces(old) != _without_spaces(new):
            yield columns[index], columns[index + 1]

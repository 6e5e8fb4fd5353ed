"""One scale of positions for two Docs of a text, whatever their tokens, spaces and typos."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from rapidfuzz.distance import Levenshtein, Opcodes
from spacy.tokens import Doc, Span

from ..errors import RstError

Extent = tuple[int, int]

EDITED_SHARE = 0.2  # of the characters; unrelated texts differ in about 0.8
EXCERPT = 30


@dataclass(frozen=True)
class Ruler:
    """Where one Doc lies on the scale: the position of each token's start, and of its end."""

    doc: Doc
    positions: Sequence[int]

    def extent(self, span: Span) -> Extent:
        return self.positions[span.start], self.positions[span.end]

    def covering(self, start: int, end: int) -> Span:
        first = max(bisect_right(self.positions, start) - 1, 0)
        return self.doc[first : bisect_left(self.positions, end)]

    def edu_starts(self) -> set[int]:
        return {self.positions[edu.start] for edu in self.doc._.edus}

    def word_starts(self) -> set[int]:
        return set(self.positions) - {self.positions[-1]}


@dataclass(frozen=True)
class Alignment:
    """`edits` are the places where the texts differ in more than whitespace."""

    a: Ruler
    b: Ruler
    edits: Sequence[Extent] = ()


def align(a: Doc, b: Doc, *, typos: bool = True) -> Alignment:
    """Refuses two texts that are not versions of one or, without `typos`, that differ at all."""
    words = [[_solid(token.text) for token in doc] for doc in (a, b)]
    texts = ["".join(side) for side in words]
    if texts[0] == texts[1]:
        return Alignment(Ruler(a, _starts(words[0])), Ruler(b, _starts(words[1])))
    limit = int(EDITED_SHARE * max(map(len, texts)))
    if Levenshtein.distance(texts[0], texts[1], score_cutoff=limit, score_hint=1) > limit:
        raise RstError(
            f"the texts differ {_first_edit(a, b)}. More than {EDITED_SHARE:.0%} of the "
            "characters differ, so these are not versions of one text."
        )
    if not typos:
        raise RstError(f"the texts differ {_first_edit(a, b)}. `compare` allows for typos.")
    marked = _marked(a, words[0]), _marked(b, words[1])
    ours, theirs = ("".join(side) + "\n" for side in marked)
    blocks = Levenshtein.opcodes(ours, theirs, score_hint=1)
    return Alignment(
        Ruler(a, _positions(marked[0], blocks)),
        Ruler(b, _positions(marked[1], blocks.inverse())),
        list(_edits(ours, theirs, blocks)),
    )


def _first_edit(a: Doc, b: Doc) -> str:
    """Where two different texts part, in words for a message."""
    ours, theirs = _solid(a.text), _solid(b.text)
    pairs = enumerate(zip(ours, theirs, strict=False))
    at = next((at for at, (x, y) in pairs if x != y), min(len(ours), len(theirs)))
    starts = _starts([_solid(edu.text) for edu in a._.edus])[:-1]
    return (
        f"from gold EDU {max(bisect_right(starts, at), 1)} on: leaving out spaces, the first has "
        f"{ours[at : at + EXCERPT]!r} and the second has {theirs[at : at + EXCERPT]!r}"
    )


def _solid(text: str) -> str:
    return "".join(text.split())


def _starts(pieces: list[str]) -> list[int]:
    return [0, *accumulate(map(len, pieces))]


def _marked(doc: Doc, words: list[str]) -> list[str]:
    """Boundaries are aligned as characters too, so that a typo beside one does not move it."""
    starts = {edu.start for edu in doc._.edus}
    return [word and ("\n" if i in starts else " ") + word for i, word in enumerate(words)]


def _columns(blocks: Opcodes) -> list[int]:
    """Where each block starts when the two texts are written one above the other."""
    sizes = (max(b.src_end - b.src_start, b.dest_end - b.dest_start) for b in blocks)
    return [0, *accumulate(sizes)]


def _positions(marked: list[str], blocks: Opcodes) -> list[int]:
    columns, starts = _columns(blocks), [block.src_start for block in blocks]
    found = ((at, bisect_right(starts, at) - 1) for at in _starts(marked))
    return [columns[block] + at - starts[block] for at, block in found]


def _edits(ours: str, theirs: str, blocks: Opcodes) -> Iterator[Extent]:
    columns = _columns(blocks)
    for index, block in enumerate(blocks):
        old, new = ours[block.src_start : block.src_end], theirs[block.dest_start : block.dest_end]
        if _solid(old) != _solid(new):
            yield columns[index], columns[index + 1]

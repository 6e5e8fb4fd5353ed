"""Prepare an EDU's text for a figure, with its connectives and signals marked."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import groupby

from spacy.tokens import Span

from ..text.display import printable
from .shapes import Run

Marks = tuple[bool, bool]  # whether a character is in a connective, and whether it is in a signal


def tokens_of(spans: Iterable[Span]) -> set[int]:
    """Return the indices of all the tokens in these spans."""
    return {token for span in spans for token in range(span.start, span.end)}


@dataclass(frozen=True)
class MarkedText:
    """One line of printable text, with the marks of each of its characters."""

    text: str
    marks: list[Marks]

    @classmethod
    def of(cls, edu: Span, connectives: Set[int], signals: Set[int]) -> "MarkedText":
        """Mark an EDU's text, given the indices of the tokens in connectives and in signals.

        Whitespace becomes one space, which is marked only between two words with the same marks.
        """
        parts: list[str] = []
        marks: list[Marks] = []
        gap = False
        for token in edu:
            word, mark = printable(token.text), (token.i in connectives, token.i in signals)
            if word and parts and (gap or token.text[0].isspace()):
                parts.append(" ")
                marks.append(mark if mark == marks[-1] else (False, False))
            if word:
                parts.append(word)
                marks += [mark] * len(word)
            gap = token.text_with_ws[-1].isspace()
        return cls("".join(parts), marks)

    def runs(self, start: int, end: int) -> Iterator[Run]:
        """Split the characters from `start` to `end` into runs that have the same marks."""
        for marks, run in groupby(self.marks[start:end]):
            length = len(list(run))
            yield Run(self.text[start : start + length], *marks)
            start += length

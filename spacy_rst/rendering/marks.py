"""An EDU's text, with its connectives and signals marked."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import groupby

from spacy.tokens import Span

from ..text.display import printable
from .shapes import Run

Marks = tuple[bool, bool]  # in a connective, and in a signal


def tokens_of(spans: Iterable[Span]) -> set[int]:
    return {token for span in spans for token in range(span.start, span.end)}


@dataclass(frozen=True)
class MarkedText:
    """Printable text, and each character's marks."""

    text: str
    marks: list[Marks]

    @classmethod
    def of(cls, edu: Span, connectives: Set[int], signals: Set[int]) -> "MarkedText":
        parts: list[str] = []
        marks: list[Marks] = []
        gap = False
        for token in edu:
            word, own = printable(token.text), (token.i in connectives, token.i in signals)
            if word and parts and (gap or token.text[0].isspace()):
                parts.append(" ")
                marks.append(own if own == marks[-1] else (False, False))
            if word:
                parts.append(word)
                marks += [own] * len(word)
            gap = token.text_with_ws[-1].isspace()
        return cls("".join(parts), marks)

    def runs(self, start: int, end: int) -> Iterator[Run]:
        for marks, run in groupby(self.marks[start:end]):
            length = len(list(run))
            yield Run(self.text[start : start + length], *marks)
            start += length

"""Two annotations of a treebank set against each other."""

from collections import Counter
from dataclasses import asdict
from itertools import pairwise

from ..doc.record import Json
from .agreement import Choices, agreement, boundary_choices, label_choices
from .alignment import Alignment
from .classes import Classes
from .differences import Side, differences_in
from .scoreboard import Scoreboard

QUOTED = 90  # characters of a stretch of text; quoting all of a deep tree's would be quadratic


class Comparison:
    """Side A is scored as the gold."""

    def __init__(self) -> None:
        self.total = Scoreboard()
        self._boards: list[tuple[str, Scoreboard]] = []
        self._boundaries: Choices = Counter()
        self._differences: list[Json] = []

    def add(self, name: str, alignment: Alignment) -> None:
        self._boards.append((name, board := Scoreboard.of(alignment)))
        self.total.update(board)
        self._boundaries.update(boundary_choices(alignment))
        a, b = alignment.a.doc.text, alignment.b.doc.text
        self._differences += [
            {"document": name, "kind": one.kind, "a": _side(one.a, a), "b": _side(one.b, b)}
            for one in differences_in(alignment)
        ]

    def to_json(self, classes: Classes, skipped: int, left_out: list[tuple[str, str]]) -> Json:
        classes_name, class_of = classes.rule_for(self.total.trees)
        choices = {"boundaries": self._boundaries, **label_choices(self.total.trees, class_of)}
        return {
            **self.total.to_json(classes_name, class_of, skipped),
            "by_document": [
                {"document": name, **board.scores(class_of)} for name, board in self._boards
            ],
            "agreement": {name: agreement(counts) for name, counts in choices.items()},
            "differences": self._differences,
            "left_out": [{"document": name, "cause": cause} for name, cause in left_out],
        }


def _side(side: Side, text: str) -> Json:
    cuts = [side.start, *filter(None, [side.split]), side.end]
    parts = (_quoted(text, start, end) for start, end in pairwise(cuts))
    return {**asdict(side), "text": " || ".join(parts)}


def _quoted(text: str, start: int, end: int) -> str:
    if end - start <= QUOTED:
        return " ".join(text[start:end].split())
    head, tail = text[start : start + QUOTED // 2].split(), text[end - QUOTED // 2 : end].split()
    return " ".join([*(head[:-1] or head), "…", *(tail[1:] or tail)])

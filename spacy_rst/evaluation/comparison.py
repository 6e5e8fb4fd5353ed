"""Build the report of `compare`: scores, agreement and differences between two annotations."""

from collections import Counter
from dataclasses import asdict
from itertools import pairwise

from ..doc.record import Json
from .agreement import ConfusionMatrix, agreement, boundary_confusions, label_confusions
from .alignment import Alignment
from .classes import Classes
from .differences import Side, find_differences
from .erst_agreement import ErstAgreement
from .parseval import ClassOf
from .score_report import all_trees, figures, nested, score_report
from .scoreboard import Scoreboard

QUOTED = 90  # the most characters to quote; a deep tree's spans in full would take quadratic space


class Comparison:
    """Collects the results for pairs of documents. Side A is scored as the gold."""

    def __init__(self) -> None:
        self._boards: list[tuple[str, Scoreboard]] = []
        self._boundaries: ConfusionMatrix = Counter()
        self._erst = ErstAgreement()
        self._differences: list[Json] = []

    def add(self, name: str, alignment: Alignment) -> None:
        """Score one document's two annotations, and record where they differ."""
        self._boards.append((name, Scoreboard.of(alignment)))
        self._erst.add(alignment)
        self._boundaries.update(boundary_confusions(alignment))
        a, b = alignment.a.doc.text, alignment.b.doc.text
        self._differences += [
            {"document": name, "kind": diff.kind, "a": _side(diff.a, a), "b": _side(diff.b, b)}
            for diff in find_differences(alignment)
        ]

    def to_json(self, classes: Classes, skipped: int, left_out: list[tuple[str, str]]) -> Json:
        """Return the whole report, which is that of `evaluate` with more keys.

        skipped: how many of side A's documents or files could not be used.
        left_out: the name and cause of everything, on either side, that was not compared.
        """
        boards = [board for _, board in self._boards]
        _, class_of = rule = classes.rule_for(trees := all_trees(boards))
        labels = label_confusions(trees, class_of)
        matrices = {"boundaries": self._boundaries, **labels, **dict(self._erst.confusions())}
        scores = score_report(boards, rule, skipped)
        return {
            # By this beginning, a file of this report is told from one of `evaluate`.
            **{key: scores[key] for key in ("version", "documents", "skipped")},
            **scores,
            "notes": [*scores["notes"], *self._erst.notes()],
            **self._erst.scores(),
            "by_document": [
                {"document": name, **_figures(board, class_of)} for name, board in self._boards
            ],
            "agreement": {name: agreement(counts) for name, counts in matrices.items()},
            "differences": self._differences,
            "left_out": [{"document": name, "cause": cause} for name, cause in left_out],
        }


def _figures(board: Scoreboard, class_of: ClassOf) -> Json:
    return nested({key: figures(tally) for key, tally in board.tallies(class_of).items()})


def _side(side: Side, text: str) -> Json:
    """Return one side of a difference as JSON, with its text, and " || " at its split."""
    cuts = [side.start, *filter(None, [side.split]), side.end]
    parts = (_quoted(text, start, end) for start, end in pairwise(cuts))
    return {**asdict(side), "text": " || ".join(parts)}


def _quoted(text: str, start: int, end: int) -> str:
    """Return a stretch of text on one line, without its middle if it is long."""
    if end - start <= QUOTED:
        return " ".join(text[start:end].split())
    head, tail = text[start : start + QUOTED // 2].split(), text[end - QUOTED // 2 : end].split()
    return " ".join([*(head[:-1] or head), "…", *(tail[1:] or tail)])

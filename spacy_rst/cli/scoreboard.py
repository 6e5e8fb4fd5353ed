"""The scores that `spacy-rst evaluate` gathers, as JSON and as tables."""

import warnings
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from spacy.tokens import Doc

from ..errors import RstError
from ..tree.metrics import MEASURES, VARIANTS, Tally, TreeScores, solid_extent
from ..tree.rstdt import is_rstdt

VERSION = 1
CLASSES = ("prefix", "rstdt")
TITLES = {"parseval": "Parseval", "rst_parseval": "RST-Parseval"}
EXCERPT = 30


class Scoreboard:
    def __init__(self, classes: str) -> None:
        if classes not in ("auto", *CLASSES):
            raise RstError(f"Unknown --classes {classes!r}. Choose auto, {' or '.join(CLASSES)}.")
        self.classes = classes
        self.documents = 0
        self.edus = Tally()
        self.trees = TreeScores()

    def add(self, predicted: Doc, gold: Doc) -> None:
        if gold.text.strip() and not gold._.edus:
            raise RstError("the gold document has no EDUs to score against.")
        check_same_text(predicted, gold)
        self.documents += 1
        self.edus.add(_edu_starts(predicted), _edu_starts(gold))
        if gold_tree := gold._.rst_tree:
            self.trees.add(predicted._.rst_tree, gold_tree)

    def to_json(self, skipped: int) -> dict[str, Any]:
        classes = self._chosen_classes()
        trees, class_of = self.trees, self.trees.class_rule(classes)
        return {
            "version": VERSION,
            "documents": self.documents,
            "skipped": skipped,
            "classes": classes,
            "edus": _scores(self.edus),
            **{v: {m: _scores(trees.tally(v, m, class_of)) for m in MEASURES} for v in VARIANTS},
            "by_class": _commonest_first(trees.by_label(class_of)),
            "by_relation": _commonest_first(trees.by_label()),
        }

    def _chosen_classes(self) -> str:
        foreign = sorted(name for name in self.trees.inventory().names if not is_rstdt(name))
        classes = self.classes
        if classes == "auto":
            classes = self.trees.inventory(gold_only=True).scheme
        if classes == "rstdt" and foreign:
            message = f"Not RST-DT's labels, so each is its own class: {', '.join(foreign)}."
            warnings.warn(message, stacklevel=1)
        return classes


def tables(scores: dict[str, Any]) -> str:
    skipped = f" ({scores['skipped']} skipped)" if scores["skipped"] else ""
    blocks = [
        f"Documents: {scores['documents']}{skipped}. Relation classes: {scores['classes']}.",
        _table("Segmentation", {"EDU starts": scores["edus"]}),
    ]
    if scores["parseval"]["span"]["gold"]:
        blocks += [_table(TITLES[variant], scores[variant]) for variant in VARIANTS]
        blocks.append(_table("By class", scores["by_class"]))
        blocks.append(_table("By relation", scores["by_relation"]))
    return "\n\n".join(blocks)


def _table(title: str, rows: dict[str, dict[str, float]]) -> str:
    names = [name if name.isprintable() else ascii(name) for name in rows]
    width = max(26, *map(len, names))

    def line(name: str, cells: Iterable[object]) -> str:
        return name.ljust(width) + "".join(f"{cell:>8}" for cell in cells)

    lines = [line(title, ("P", "R", "F1", "gold"))]
    for name, row in zip(names, rows.values(), strict=True):
        percents = (f"{100 * row[key]:.1f}" for key in ("precision", "recall", "f1"))
        lines.append(line(name, (*percents, row["gold"])))
    return "\n".join(lines)


def _scores(tally: Tally) -> dict[str, float]:
    return {"precision": tally.precision, "recall": tally.recall, "f1": tally.f1, **vars(tally)}


def _commonest_first(tallies: dict[str, Tally]) -> dict[str, dict[str, float]]:
    names = sorted(tallies, key=lambda name: (-tallies[name].gold, name))
    return {name: _scores(tallies[name]) for name in names}


def _edu_starts(doc: Doc) -> set[int]:
    extent = solid_extent(doc)
    return {extent(edu)[0] for edu in doc._.edus}


def check_same_text(predicted: Doc, gold: Doc) -> None:
    ours, theirs = ("".join(doc.text.split()) for doc in (predicted, gold))
    if ours == theirs:
        return
    at = next(index for index, (a, b) in enumerate(zip_longest(ours, theirs)) if a != b)
    number = sum(start <= at for start in _edu_starts(gold))
    raise RstError(
        f"the texts differ from gold EDU {max(number, 1)} on: leaving out spaces, the gold has "
        f"{theirs[at : at + EXCERPT]!r} and the prediction has {ours[at : at + EXCERPT]!r}."
    )

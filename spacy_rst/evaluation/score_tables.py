"""Show the report of `evaluate` as tables."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from operator import getitem

from ..doc.record import Json
from .parseval import MEASURES
from .score_report import FIGURES
from .scoreboard import Key
from .tables import Cell, Table, percent, rounded

TITLES = {
    "edus": "Segmentation",
    "connectives": "Connectives",
    "parseval": "Parseval",
    "rst_parseval": "RST-Parseval",
}
ROW_NAMES = {"edus": "EDU starts", "connectives": "whole connectives"}
INTERVAL = ("95% low", "95% high")


def summary(report: Json) -> list[Table | str]:
    """Return what `evaluate` prints."""
    blocks = totals(report)
    if report["parseval"]["span"]["gold"]:
        blocks += [_macro(report), _levels(report), _classes(report), _relations(report)]
    if "baseline" in report:
        documents = f"Against the baseline, on the documents that both have: {report['documents']}."
        blocks += [documents, _paired_test(report)]
    return blocks


def totals(report: Json) -> list[Table | str]:
    """Return a line that counts a report's documents, its notes, and a table for each layer."""
    skipped = f" ({report['skipped']} skipped)" if report["skipped"] else ""
    has_trees = report["parseval"]["span"]["gold"]
    classes = f" Relation classes: {report['classes']}." if has_trees else ""
    layers: dict[str, list[tuple[Sequence[str], Json]]] = {}
    for key, (title, name) in _scored(report):
        layers.setdefault(title, []).append(([name], _at(report, key)))
    return [
        "\n".join([f"Documents: {report['documents']}{skipped}.{classes}", *report["notes"]]),
        *(score_table([title], scores) for title, scores in layers.items()),
    ]


def score_table(titles: Sequence[str], scores: Sequence[tuple[Sequence[str], Json]]) -> Table:
    """Return a table of precision, recall and F1, and of F1's interval if any score has one.

    titles: those of the first columns.
    scores: for each row, the cells of those columns and the score.
    """
    rows = [
        [*names, *(percent(score[key]) for key in FIGURES), *_ends(score), score["gold"]]
        for names, score in scores
    ]
    return Table([*titles, "P", "R", "F1", *INTERVAL, "gold"], rows).without_empty(INTERVAL)


def _scored(report: Json) -> Iterator[tuple[Key, list[str]]]:
    """Yield the key of each score that has something to count, and its layer's title and name."""
    for layer, title in TITLES.items():
        if layer in ROW_NAMES:
            if report[layer]["gold"] or report[layer]["predicted"]:
                yield (layer,), [title, ROW_NAMES[layer]]
        elif report["parseval"]["span"]["gold"]:
            yield from (((layer, measure), [title, measure]) for measure in MEASURES)


def _at(scores: Json, key: Key) -> Json:
    return reduce(getitem, key, scores)


def _ends(score: Json) -> list[Cell]:
    return [percent(end) for end in score.get("interval") or (None, None)]


def _scores(report: Json) -> Table:
    return score_table(["Score", "measure"], [(n, _at(report, key)) for key, n in _scored(report)])


def _macro(report: Json) -> Table:
    rows = []
    for key, names in _scored(report):
        documents = _at(report["macro"]["documents"], key)
        classes = report["macro"]["classes"].get(key[0], {}).get(key[-1], {})
        averages = _at(report, key)["f1"], classes.get("f1"), documents["f1"]
        rows.append([*names, *map(percent, averages), *_ends(documents)])
    header = ["Averages of F1", "measure", "micro", "over classes", "over documents", *INTERVAL]
    return Table(header, rows).without_empty(INTERVAL)


def _levels(report: Json) -> Table:
    scores = [
        ([level.replace("_", " "), measure], score)
        for level, measures in report["by_level"].items()
        for measure, score in (measures or {}).items()
        if score["gold"] or score["predicted"]
    ]
    return score_table(["Parseval by level", "measure"], scores)


def _classes(report: Json) -> Table:
    return score_table(["By class"], [([n], score) for n, score in report["by_class"].items()])


def _relations(report: Json) -> Table:
    return score_table(["By relation"], [([n], s) for n, s in report["by_relation"].items()])


def _paired_test(report: Json) -> Table:
    rows = []
    for key, names in _scored(report):
        test = _at(report["paired_test"], key)
        shares = _at(report, key)["f1"], _at(report["baseline"], key)["f1"], test["difference"]
        rows.append([*names, *map(percent, shares), *_ends(test), rounded(test["p_value"], 4)])
    header = ["Paired test", "measure", "F1", "baseline", "difference", *INTERVAL, "p"]
    return Table(header, rows).without_empty(INTERVAL)


# What `evaluate --table` can write. The first is the default.
TABLES: dict[str, Callable[[Json], Table]] = {
    "scores": _scores,
    "macro": _macro,
    "levels": _levels,
    "classes": _classes,
    "relations": _relations,
}
TABLES_WITH_BASELINE = {"test": _paired_test, **TABLES}

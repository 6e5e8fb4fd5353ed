"""Build the report of `evaluate`: the scores, their intervals, and the test of two systems."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from ..doc.record import Json
from ..tree.node import UNATTACHED
from .classes import Classes
from .levels import known_levels, notes_on_levels
from .parseval import MEASURES, ClassOf, Tally, TreeScores
from .resampling import CONFIDENCE, FEWEST_DOCUMENTS, RESAMPLES, SEED, interval, p_value
from .scoreboard import Key, Scoreboard

VERSION = 1  # of the JSON report
FIGURES = ("precision", "recall", "f1")
FEWEST_FOR_TEST = 6  # with fewer documents, the least p-value is over 0.05

Rule = tuple[str, ClassOf]  # what `Classes.rule_for` returns


def score_report(boards: Sequence[Scoreboard], rule: Rule, skipped: int) -> Json:
    """Return the whole report on one system.

    boards: one for each document.
    skipped: how many gold documents or files could not be used.
    """
    classes, class_of = rule
    columns, trees = _columns(boards, class_of), all_trees(boards)
    layouts = [board.layout for board in boards if board.layout]
    scores = {key: micro_average(tallies) for key, tallies in columns.items()}
    levels = {
        level: _scores_at(level, boards, class_of) if is_known else None
        for level, is_known in known_levels(layouts).items()
    }
    at_levels = [score for level in levels.values() if level for score in level.values()]
    by_label = {
        measure: _macro_average(trees.tallies("parseval", measure, class_of).values(), "classes")
        for measure in MEASURES[1:]
    }
    return {
        "version": VERSION,
        "documents": len(boards),
        "classes": classes,
        "skipped": skipped,
        "notes": [
            *_notes_on_intervals([*scores.values(), *at_levels], len(boards)),
            *(notes_on_levels(layouts) if layouts else ()),
            *_notes_on_joins(trees),
        ],
        "bootstrap": {"confidence": CONFIDENCE, "resamples": RESAMPLES, "seed": SEED},
        **nested(scores),
        "macro": {
            "documents": nested({key: _over_documents(column) for key, column in columns.items()}),
            "classes": {"parseval": by_label},
        },
        "by_level": levels,
        "by_class": commonest_first(trees.by_label(class_of)),
        "by_relation": commonest_first(trees.by_label()),
    }


def evaluation_report(
    boards: Sequence[Scoreboard],
    baseline: Sequence[Scoreboard] | None,
    classes: Classes,
    skipped: int,
) -> Json:
    """Return the report on a system and, if there is a baseline, on that and on their difference.

    baseline: the other system's boards for the same documents, in the same order.
    """
    rule = classes.rule_for(all_trees([*boards, *(baseline or ())]))
    report = score_report(boards, rule, skipped)
    if baseline is None:
        return report
    ours, theirs = _columns(boards, rule[1]), _columns(baseline, rule[1])
    other = score_report(baseline, rule, skipped)
    if len(boards) < FEWEST_FOR_TEST:
        report["notes"].append(
            f"With fewer than {FEWEST_FOR_TEST} documents, no difference can have p < 0.05."
        )
    tests = nested({key: _difference(ours[key], theirs[key]) for key in ours})
    return {**report, "baseline": other, "paired_test": {"documents": len(boards), **tests}}


def all_trees(boards: Iterable[Scoreboard]) -> TreeScores:
    """Return the sum of the documents' counts for trees."""
    total = TreeScores()
    for board in boards:
        total.update(board.trees)
    return total


def figures(tally: Tally) -> Json:
    """Return precision, recall and F1, with the counts behind them."""
    return {**{name: getattr(tally, name) for name in FIGURES}, **vars(tally)}


def micro_average(documents: Sequence[Tally]) -> Json:
    """Return the `figures` of the documents' summed counts, with the interval of F1."""
    return {**figures(sum(documents, Tally())), "interval": interval(t.fraction for t in documents)}


def commonest_first(tallies: Mapping[str, Tally]) -> Json:
    """Return each label's `figures`, in the order of its count in the gold."""
    names = sorted(tallies, key=lambda name: (-tallies[name].gold, name))
    return {name: figures(tallies[name]) for name in names}


def nested(values: Mapping[Key, Any]) -> Json:
    """Return the values in nested dicts, with a level for each part of their keys."""
    whole: Json = {}
    for (*outer, name), value in values.items():
        part = whole
        for step in outer:
            part = part.setdefault(step, {})
        part[name] = value
    return whole


def _columns(boards: Sequence[Scoreboard], class_of: ClassOf) -> dict[Key, list[Tally]]:
    """Return each score's counts in each document."""
    rows = [board.tallies(class_of) for board in boards]
    return {key: [row[key] for row in rows] for key in rows[0]}


def _scores_at(level: str, boards: Sequence[Scoreboard], class_of: ClassOf) -> Json:
    trees = [board.levels[level] for board in boards if level in board.levels]
    return {m: micro_average([t.tally("parseval", m, class_of) for t in trees]) for m in MEASURES}


def _macro_average(tallies: Iterable[Tally], unit: str) -> Json:
    """Return the mean of each figure over the tallies that are not empty, and their number."""
    used = [tally for tally in tallies if tally.gold or tally.predicted]
    means = {name: fmean([getattr(tally, name) for tally in used] or [0]) for name in FIGURES}
    return {**means, unit: len(used)}


def _over_documents(documents: Sequence[Tally]) -> Json:
    rows = ((tally.f1, 1) for tally in documents if tally.gold or tally.predicted)
    return {**_macro_average(documents, "documents"), "interval": interval(rows)}


def _difference(ours: Sequence[Tally], theirs: Sequence[Tally]) -> Json:
    rows = [(*a.fraction, *b.fraction) for a, b in zip(ours, theirs, strict=True)]
    return {
        "difference": sum(ours, Tally()).f1 - sum(theirs, Tally()).f1,
        "interval": interval(rows),
        "p_value": p_value(rows),
    }


def _notes_on_joins(trees: TreeScores) -> Iterator[str]:
    if joins := trees.by_label()[UNATTACHED].gold:
        yield (
            "Gold nodes that only join unattached parts, and are scored like any others: "
            f"{joins:,} of {trees.tally('parseval', 'span').gold:,}."
        )


def _notes_on_intervals(scores: Sequence[Json], documents: int) -> Iterator[str]:
    if documents < FEWEST_DOCUMENTS:
        yield f"Too few documents for an interval, which needs {FEWEST_DOCUMENTS}."
    elif any(score["gold"] and not score["interval"] for score in scores):
        yield (
            f"Too few documents for some intervals. Each needs {FEWEST_DOCUMENTS} that have "
            "something to count for its score."
        )

"""Show the report of `compare` as tables, and its differences as a list to read."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from ..doc.record import Json
from ..text.display import printable
from . import score_tables
from .erst_agreement import EDGE_MEASURES, SIGNAL_MEASURES
from .score_tables import score_table, totals
from .tables import Cell, Table, percent, rounded

COMMONEST = 10  # how many confusions of each kind the summary shows
TREE_SCORES = ("span", "nuclearity", "relation", "full")


def summary(report: Json) -> list[Table | str]:
    """Return what `compare` prints after the differences.

    That is the scores by document, the commonest confusions, the totals, the scores of signals and
    secondary edges, and the agreement.
    """
    confusions = _confusions(report)
    by_measure = groupby(confusions.rows, key=lambda row: row[0])
    commonest = [row for _, rows in by_measure for row in list(rows)[:COMMONEST]]
    return [
        _documents(report),
        replace(confusions, rows=commonest),
        *totals(report),
        _signals(report),
        _secondary_edges(report),
        _agreement(report),
    ]


def listing(report: Json) -> Iterator[str]:
    """Yield a block of text for each document that has differences, with a few lines for each."""
    for name, differences in groupby(report["differences"], key=lambda diff: diff["document"]):
        lines = [printable(name)]
        for diff in differences:
            kind, a, b = diff["kind"], diff["a"], diff["b"]
            lines.append(f"  {kind}: A {_describe_side(kind, a)}; B {_describe_side(kind, b)}")
            if a["present"] and b["present"] and a["text"] != b["text"]:
                lines += [f"      A: {printable(a['text'])}", f"      B: {printable(b['text'])}"]
            else:
                lines.append(f"      {printable((a if a['present'] else b)['text'])}")
        yield "\n".join(lines)


def _describe_side(kind: str, side: Json) -> str:
    """Return a side's EDU numbers and its label there, such as "[2-3] NS cause"."""
    label = f"{side['nuclearity']} {side['relation']}" if side["nuclearity"] else ""
    if kind == "boundary" or not side["present"]:
        label = "has one" if side["present"] else "has none"
    first, last = side["edus"]
    return printable(f"[{first}-{last}] {label}" if last > first else f"[{first}] {label}")


def _documents(report: Json) -> Table:
    def f1(score: Json) -> Cell:
        return percent(score["f1"]) if score["gold"] or score["predicted"] else None

    layers = ["edus", "connectives"] if report["connectives"]["gold"] else ["edus"]
    rows = [
        [
            scores["document"],
            scores["edus"]["gold"],
            scores["edus"]["predicted"],
            *(f1(scores[layer]) for layer in layers),
            *(f1(scores["parseval"][measure]) for measure in TREE_SCORES),
        ]
        for scores in report["by_document"]
    ]
    titles = ["EDU starts", "connectives"][: len(layers)]
    return Table(["Document", "EDUs of A", "EDUs of B", *titles, *TREE_SCORES], rows)


def _signals(report: Json) -> Table:
    scores = report["signals"]
    rows = [([measure], scores[measure]) for measure in SIGNAL_MEASURES if scores]
    rows += [
        ([f"full: {name}"], score) for name, score in (scores or {}).get("by_type", {}).items()
    ]
    return score_table(["Signals"], [row for row in rows if row[1]["gold"] or row[1]["predicted"]])


def _secondary_edges(report: Json) -> Table:
    scores = report["secondary_edges"]
    return score_table(["Secondary edges"], [([m], scores[m]) for m in EDGE_MEASURES if scores])


def _agreement(report: Json) -> Table:
    rows = [
        [name, rounded(a["kappa"], 3), percent(a["observed"]), percent(a["expected"]), a["items"]]
        for name, a in report["agreement"].items()
        if a["items"]
    ]
    return Table(["Agreement", "kappa", "observed", "by chance", "items"], rows)


def _confusions(report: Json) -> Table:
    rows = [
        [name, pair["a"], pair["b"], pair["count"]]
        for name in ("nuclearity", "relation")
        for pair in report["agreement"][name]["counts"]
        if pair["a"] != pair["b"]
    ]
    return Table(["Confusion", "A", "B", "count"], rows)


def _differences(report: Json) -> Table:
    def cells(side: Json) -> list[Cell]:
        present = "yes" if side["present"] else "no"
        return [present, *side["edus"], *(side[key] for key in keys)]

    keys = ("start", "end", "nuclearity", "relation", "text")
    titles = [
        f"{side} {key}" for side in "AB" for key in ("has it", "first EDU", "last EDU", *keys)
    ]
    rows = [
        [diff["document"], diff["kind"], *cells(diff["a"]), *cells(diff["b"])]
        for diff in report["differences"]
    ]
    return Table(["Document", "kind", *titles], rows)


# What `compare --table` can write. The first is the default.
TABLES: dict[str, Callable[[Json], Table]] = {
    "differences": _differences,
    "documents": _documents,
    "agreement": _agreement,
    "confusions": _confusions,
    "signals": _signals,
    "secondary_edges": _secondary_edges,
    **score_tables.TABLES,
}

"""Show the report of `stats` as tables."""

from collections.abc import Callable

from ..doc.record import Json
from .counts import NUCLEARITIES
from .tables import Cell, Table, percent, rounded

WHOLE = "(all)"
RELATION_COLUMNS = (*NUCLEARITIES, "total", "%")

Rows = list[list[Cell]]


def summary(report: Json) -> list[Table | str]:
    """Return what `stats` prints: the sizes, the counts of each layer, and the problems."""
    groups = {**report["by_folder"], WHOLE: report}
    relations = [
        Table([f"Relation in {name}" if len(groups) > 1 else "Relation", *RELATION_COLUMNS], rows)
        for name, counts in groups.items()
        if (rows := _relation_rows(counts))
    ]
    problems = _problem_table(report) if report["problems"] else "Nothing to look at."
    erst = [_signal_subtypes(report), _signals_by_relation(report), _secondary_edges(report)]
    return [_folders(report), *relations, *erst, problems]


def _folders(report: Json) -> Table:
    groups = [*report["by_folder"].items(), (WHOLE, report)]
    rows = [
        [name, c["documents"], c["edus"], c["tokens"], rounded(c["mean_depth"], 1), c["max_depth"]]
        for name, c in groups
    ]
    table = Table(["Folder", "documents", "EDUs", "tokens", "mean depth", "max depth"], rows)
    return _with_erst_totals(table, [counts for _, counts in groups])


def _documents(report: Json) -> Table:
    keys = ("document", "edus", "tokens", "max_depth")
    rows = [[counts[key] for key in keys] for counts in report["by_document"]]
    table = Table(["Document", "EDUs", "tokens", "depth"], rows)
    return _with_erst_totals(table, report["by_document"])


def _with_erst_totals(table: Table, counts: list[Json]) -> Table:
    """Add a column for each of signals and secondary edges, if any row's counts have some."""
    layers = [key for key in ("signals", "secondary_edges") if any(c[key]["total"] for c in counts)]
    rows = [
        [*row, *(c[layer]["total"] for layer in layers)]
        for row, c in zip(table.rows, counts, strict=True)
    ]
    return Table([*table.header, *(layer.replace("_", " ") for layer in layers)], rows)


def _by_folder(report: Json, header: list[str], rows_of: Callable[[Json], Rows]) -> Table:
    """Return a table of the whole treebank or, with a first column for them, of its folders."""
    if not (folders := report["by_folder"]):
        return Table(header, rows_of(report))
    rows = [[name, *row] for name, counts in folders.items() for row in rows_of(counts)]
    return Table(["Folder", *header], rows)


def _signal_subtypes(report: Json) -> Table:
    def rows(counts: Json) -> Rows:
        signals = counts["signals"]
        return [
            [type, subtype, count, percent(count / signals["total"])]
            for type, subtypes in signals["by_subtype"].items()
            for subtype, count in subtypes.items()
        ]

    return _by_folder(report, ["Signal type", "subtype", "total", "%"], rows)


def _signals_by_relation(report: Json) -> Table:
    def rows(counts: Json) -> Rows:
        signals = counts["signals"]
        named = {**signals["by_relation"], WHOLE: signals["by_type"]}
        return [
            [name, *(row.get(type, 0) for type in types), sum(row.values())]
            for name, row in named.items()
            if row
        ]

    types = report["signals"]["by_type"]
    return _by_folder(report, ["Signals of", *types, "total"], rows)


def _secondary_edges(report: Json) -> Table:
    def rows(counts: Json) -> Rows:
        edges = counts["secondary_edges"]
        return [[name, n, percent(n / edges["total"])] for name, n in edges["by_relation"].items()]

    return _by_folder(report, ["Secondary edges", "total", "%"], rows)


def _relation_rows(counts: Json) -> Rows:
    sums = {name: sum(row.values()) for name, row in counts["relations"].items()}
    total = sum(sums.values())
    return [
        [name, *row.values(), sums[name], percent(sums[name] / total)]
        for name, row in counts["relations"].items()
    ]


def _relation_table(report: Json) -> Table:
    groups = report["by_folder"] or {WHOLE: report}
    rows = [[name, *row] for name, counts in groups.items() for row in _relation_rows(counts)]
    return Table(["Folder", "relation", *RELATION_COLUMNS], rows)


def _problem_table(report: Json) -> Table:
    rows = [
        [p["document"], p["kind"], *(p["edus"] or [None, None]), p["detail"]]
        for p in report["problems"]
    ]
    return Table(["To look at", "problem", "first EDU", "last EDU", "detail"], rows)


# What `stats --table` can write. The first is the default.
TABLES: dict[str, Callable[[Json], Table]] = {
    "relations": _relation_table,
    "folders": _folders,
    "documents": _documents,
    "problems": _problem_table,
    "signals": _signals_by_relation,
    "subtypes": _signal_subtypes,
    "secondary_edges": _secondary_edges,
}

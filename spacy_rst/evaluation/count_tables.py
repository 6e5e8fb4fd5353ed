"""Show the report of `stats` as tables."""

from collections.abc import Callable

from ..doc.record import Json
from .counts import NUCLEARITIES
from .tables import Cell, Table, percent, rounded

WHOLE = "(all)"
RELATION_COLUMNS = (*NUCLEARITIES, "total", "%")


def summary(report: Json) -> list[Table | str]:
    """Return what `stats` prints: the sizes, the relations' counts, and the problems to look at."""
    groups = {**report["by_folder"], WHOLE: report}
    relations = [
        Table([f"Relation in {name}" if len(groups) > 1 else "Relation", *RELATION_COLUMNS], rows)
        for name, counts in groups.items()
        if (rows := _relation_rows(counts))
    ]
    problems = _problem_table(report) if report["problems"] else "Nothing to look at."
    return [_folders(report), *relations, problems]


def _folders(report: Json) -> Table:
    rows = [
        [name, c["documents"], c["edus"], c["tokens"], rounded(c["mean_depth"], 1), c["max_depth"]]
        for name, c in [*report["by_folder"].items(), (WHOLE, report)]
    ]
    return Table(["Folder", "documents", "EDUs", "tokens", "mean depth", "max depth"], rows)


def _documents(report: Json) -> Table:
    keys = ("document", "edus", "tokens", "max_depth")
    rows = [[counts[key] for key in keys] for counts in report["by_document"]]
    return Table(["Document", "EDUs", "tokens", "depth"], rows)


def _relation_rows(counts: Json) -> list[list[Cell]]:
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
}

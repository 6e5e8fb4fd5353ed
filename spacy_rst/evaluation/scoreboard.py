"""Build the report of `evaluate`: precision, recall and F1, as JSON and as tables."""

from dataclasses import dataclass, field

from ..doc.annotations import CONNECTIVES, get_connectives, get_tree
from ..doc.record import Json
from .alignment import AlignedDoc, Alignment, Extent
from .parseval import MEASURES, VARIANTS, ClassOf, Tally, TreeScores
from .tables import Table, percent

VERSION = 1  # of the JSON report
TITLES = {"parseval": "Parseval", "rst_parseval": "RST-Parseval"}


@dataclass
class Scoreboard:
    """The counts for EDU starts, connectives and trees, over any number of documents."""

    documents: int = 0
    edus: Tally = field(default_factory=Tally)
    connectives: Tally = field(default_factory=Tally)
    trees: TreeScores = field(default_factory=TreeScores)

    @classmethod
    def of(cls, alignment: Alignment) -> "Scoreboard":
        """Score one document's side B against its side A, for the layers that side A has."""
        board, gold, predicted = cls(documents=1), alignment.a, alignment.b
        if starts := gold.edu_starts():
            board.edus.add(predicted.edu_starts(), starts)
        if CONNECTIVES.get(gold.doc) is not None:
            board.connectives.add(_connectives(predicted), _connectives(gold))
        if gold_tree := get_tree(gold.doc):
            board.trees.add(get_tree(predicted.doc), gold_tree, (predicted.extent, gold.extent))
        return board

    def update(self, other: "Scoreboard") -> None:
        """Add another scoreboard's counts to these."""
        self.documents += other.documents
        self.edus += other.edus
        self.connectives += other.connectives
        self.trees.update(other.trees)

    def scores(self, class_of: ClassOf) -> Json:
        """Return the scores of EDUs, of connectives, and of each Parseval variant and measure."""
        trees = self.trees
        return {
            "edus": _scores(self.edus),
            "connectives": _scores(self.connectives),
            **{v: {m: _scores(trees.tally(v, m, class_of)) for m in MEASURES} for v in VARIANTS},
        }

    def to_json(self, classes: str, class_of: ClassOf, skipped: int) -> Json:
        """Return the whole report, with the scores by class and by relation.

        classes, class_of: the name and the function that `Classes.rule_for` returns.
        skipped: how many gold documents or files could not be used.
        """
        return {
            "version": VERSION,
            "documents": self.documents,
            "skipped": skipped,
            "classes": classes,
            **self.scores(class_of),
            "by_class": _commonest_first(self.trees.by_label(class_of)),
            "by_relation": _commonest_first(self.trees.by_label()),
        }


def totals(report: Json) -> list[Table | str]:
    """Return a line that counts a report's documents, and a table for each layer's scores."""
    skipped = f" ({report['skipped']} skipped)" if report["skipped"] else ""
    has_trees = report["parseval"]["span"]["gold"]
    classes = f" Relation classes: {report['classes']}." if has_trees else ""
    connectives = report["connectives"]
    has_connectives = connectives["gold"] or connectives["predicted"]
    return [
        f"Documents: {report['documents']}{skipped}.{classes}",
        _table("Segmentation", {"EDU starts": report["edus"]} if report["edus"]["gold"] else {}),
        _table("Connectives", {"whole connectives": connectives} if has_connectives else {}),
        *(_table(TITLES[variant], report[variant]) for variant in VARIANTS if has_trees),
    ]


def by_label(report: Json) -> list[Table]:
    """Return a report's tables of scores by class and by relation."""
    return [_table("By class", report["by_class"]), _table("By relation", report["by_relation"])]


def _table(title: str, scores: dict[str, Json]) -> Table:
    rows = [
        [name, *(percent(score[key]) for key in ("precision", "recall", "f1")), score["gold"]]
        for name, score in scores.items()
    ]
    return Table([title, "P", "R", "F1", "gold"], rows)


def _scores(tally: Tally) -> dict[str, float]:
    return {"precision": tally.precision, "recall": tally.recall, "f1": tally.f1, **vars(tally)}


def _commonest_first(tallies: dict[str, Tally]) -> dict[str, dict[str, float]]:
    names = sorted(tallies, key=lambda name: (-tallies[name].gold, name))
    return {name: _scores(tallies[name]) for name in names}


def _connectives(aligned: AlignedDoc) -> set[Extent]:
    return set(map(aligned.extent, get_connectives(aligned.doc)))

"""`spacy-rst evaluate` scores predictions, or a model, against gold annotations."""

from collections import defaultdict
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import RstError
from ..evaluation.classes import Classes
from ..evaluation.pairing import Pairs, is_model
from ..evaluation.score_report import evaluation_report
from ..evaluation.score_tables import TABLES, TABLES_WITH_BASELINE, summary
from ..evaluation.scoreboard import Scoreboard
from ..evaluation.tables import text_of
from ..evaluation.treebank import Treebank
from .options import Encoding, Force, output_option
from .reports import (
    AsJson,
    ClassesChoice,
    GoldEdus,
    InventoryName,
    Lang,
    Precise,
    ReportFile,
    json_text,
    table_option,
)


def evaluate(
    gold: Annotated[Path, typer.Argument(help="A file or folder of gold annotations.")],
    predicted: Annotated[
        str, typer.Argument(help="A file or folder of predictions, or a model's name or folder.")
    ],
    baseline: Annotated[
        str | None,
        typer.Option(help="A second system's predictions or model, to test the difference from."),
    ] = None,
    output: Annotated[Path | None, output_option("A .json, .csv or .tex file to write.")] = None,
    table: Annotated[str | None, table_option([*TABLES, "test (with --baseline)"])] = None,
    gold_edus: GoldEdus = False,
    classes: ClassesChoice = "auto",
    as_json: AsJson = False,
    encoding: Encoding = None,
    lang: Lang = None,
    inventory: InventoryName = None,
    precise: Precise = False,
    force: Force = False,
) -> None:
    """Score predicted trees, EDUs and connectives, or a model, against gold ones."""
    if table == "test" and baseline is None:
        raise RstError("--table test needs a second system. Name one with --baseline.")
    names = [predicted] if baseline is None else [predicted, baseline]
    tables = TABLES if baseline is None else TABLES_WITH_BASELINE
    file = ReportFile(output, "scores", force, table, tables)
    treebank, chosen = Treebank(gold, encoding, lang), Classes(classes, encoding)
    systems = _systems(treebank, names, gold_edus=gold_edus, inventory=inventory, precise=precise)
    treebanks = [side for system in systems for side in system.treebanks]
    file.check([Path(classes), *(path for side in treebanks for path in side.files)])
    scored = _boards(systems[0])
    offered = sum(map(len, scored.values())) + len(treebank.left_out)
    boards, others = list(chain(*scored.values())), None
    if baseline is not None:
        boards, others = _in_both(scored, _boards(systems[1]))
    report = evaluation_report(boards, others, chosen, skipped=offered - len(boards))
    try:
        file.write(report, has_failures=any(side.left_out for side in treebanks))
    finally:  # the scores are shown even if the file must be kept
        print(json_text(report) if as_json else text_of(summary(report)))
    for system in systems:
        system.exit_if_any_failed()


# By a gold document's name and the hash of its text. Only copies of a document share those.
Boards = dict[tuple[str, int], list[Scoreboard]]


def _systems(gold: Treebank, names: list[str], **settings: Any) -> list[Pairs]:
    """Pair the gold with each system. A model's settings are refused only if none is a model."""
    models = list(filter(is_model, names)) or names
    return [Pairs(gold, name, **(settings if name in models else {})) for name in names]


def _boards(system: Pairs) -> Boards:
    boards = defaultdict(list)
    for name, alignment in system:
        boards[name, hash(alignment.a.doc.text)].append(Scoreboard.of(alignment))
    return boards


def _in_both(ours: Boards, theirs: Boards) -> tuple[list[Scoreboard], list[Scoreboard]]:
    """Return each system's boards for the documents that both have. Raises RstError for none."""
    pairs = [pair for key in ours for pair in zip(ours[key], theirs.get(key, ()), strict=False)]
    if not pairs:
        raise RstError("The two systems have no document in common, so nothing was compared.")
    return [board for board, _ in pairs], [board for _, board in pairs]

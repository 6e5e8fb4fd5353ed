"""`spacy-rst evaluate` scores predictions, or a model, against gold annotations."""

from pathlib import Path
from typing import Annotated

import typer

from ..evaluation.classes import Classes
from ..evaluation.pairing import Pairs
from ..evaluation.scoreboard import Scoreboard, by_label, totals
from ..evaluation.tables import text_of
from ..evaluation.treebank import Treebank
from .options import Encoding
from .reports import AsJson, ClassesChoice, GoldEdus, InventoryName, Lang, Precise, json_text


def evaluate(
    gold: Annotated[Path, typer.Argument(help="A file or folder of gold annotations.")],
    predicted: Annotated[
        str, typer.Argument(help="A file or folder of predictions, or a model's name or folder.")
    ],
    gold_edus: GoldEdus = False,
    classes: ClassesChoice = "auto",
    as_json: AsJson = False,
    encoding: Encoding = None,
    lang: Lang = None,
    inventory: InventoryName = None,
    precise: Precise = False,
) -> None:
    """Score predicted trees, EDUs and connectives, or a model, against gold ones."""
    treebank, chosen = Treebank(gold, encoding, lang), Classes(classes, encoding)
    pairs = Pairs(treebank, predicted, gold_edus=gold_edus, inventory=inventory, precise=precise)
    board = Scoreboard()
    for _, alignment in pairs:
        board.update(Scoreboard.of(alignment))
    report = board.to_json(*chosen.rule_for(board.trees), skipped=len(treebank.left_out))
    print(json_text(report) if as_json else text_of([*totals(report), *by_label(report)]))
    pairs.exit_if_any_failed()

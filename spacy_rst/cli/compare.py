"""`spacy-rst compare`: where and how much two annotations of the same texts differ."""

from pathlib import Path
from typing import Annotated

import typer

import spacy_rst

from ..analysis.classes import Classes
from ..analysis.comparison import Comparison
from ..analysis.comparison_tables import TABLES, listing, summary
from ..analysis.pairing import Pairs
from ..analysis.tables import text_of
from ..analysis.treebank import Treebank
from .reports import AsJson, ClassesChoice, Encoding, GoldEdus, ReportFile, json_text


def compare(
    a: Annotated[Path, typer.Argument(help="One annotator's file or folder, or the gold.")],
    b: Annotated[
        str, typer.Argument(help="The other's file or folder, or a model's name or folder.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .json, .csv or .html file for the differences."),
    ] = None,
    table: Annotated[
        str | None, typer.Option(help=f"What a CSV file holds: {', '.join(TABLES)}.")
    ] = None,
    gold_edus: GoldEdus = False,
    classes: ClassesChoice = "auto",
    as_json: AsJson = False,
    encoding: Encoding = None,
) -> None:
    """Compare two annotators, or gold and a model: scores, agreement and each difference."""
    file = ReportFile(output, table, TABLES, (".json", ".csv", ".html"))
    first, chosen = Treebank(a, encoding), Classes(classes, encoding)
    pairs = Pairs(first, b, lambda name: spacy_rst.load(name), gold_edus=gold_edus, typos=True)
    file.protect([Path(classes), *(f for side in pairs.treebanks for f in side.files)])
    comparison = Comparison()
    for name, alignment in pairs:
        comparison.add(name, alignment)
    report = comparison.to_json(chosen, len(first.left_out), pairs.left_out())
    file.write(report)
    listed = [] if output else listing(report)
    print(json_text(report) if as_json else text_of([*listed, *summary(report)]))
    pairs.exit_if_any_failed()

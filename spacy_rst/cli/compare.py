"""`spacy-rst compare` shows where and how much two annotations of the same texts differ."""

from pathlib import Path
from typing import Annotated

import typer

from ..evaluation.classes import Classes
from ..evaluation.comparison import Comparison
from ..evaluation.comparison_tables import TABLES, listing, summary
from ..evaluation.pairing import Pairs
from ..evaluation.tables import text_of
from ..evaluation.treebank import Treebank
from ..formats.source import shown
from ..rendering.page import render_comparison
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


def compare(
    a: Annotated[Path, typer.Argument(help="One annotator's file or folder, or the gold.")],
    b: Annotated[
        str, typer.Argument(help="The other's file or folder, or a model's name or folder.")
    ],
    output: Annotated[
        Path | None, output_option("A .json, .csv, .tex or .html file to write.")
    ] = None,
    table: Annotated[str | None, table_option(TABLES)] = None,
    gold_edus: GoldEdus = False,
    classes: ClassesChoice = "auto",
    as_json: AsJson = False,
    encoding: Encoding = None,
    lang: Lang = None,
    inventory: InventoryName = None,
    precise: Precise = False,
    force: Force = False,
) -> None:
    """Compare two annotators, or gold and a model: scores, agreement and each difference."""
    suffixes = (".json", ".csv", ".tex", ".html")
    file = ReportFile(output, "comparison", force, table, TABLES, suffixes)
    if file.suffix == ".tex" and not table:  # a list of differences fits on no page
        file.table = "agreement"
    first, chosen = Treebank(a, encoding, lang), Classes(classes, encoding)
    pairs = Pairs(first, b, gold_edus=gold_edus, inventory=inventory, precise=precise, typos=True)
    file.check([Path(classes), *(f for side in pairs.treebanks for f in side.files)])
    comparison, for_page = Comparison(), []
    for name, alignment in pairs:
        comparison.add(name, alignment)
        if file.suffix == ".html":
            for_page.append((name, alignment.a.doc, alignment.b.doc))
    report = comparison.to_json(chosen, len(first.left_out), pairs.left_out())
    page = ""
    if for_page:
        sides = _side_names(a, Path(b))
        title, left_out = " and ".join(sides), pairs.left_out()
        page = render_comparison(for_page, title=title, sides=sides, unreadable=left_out)
    listed = [] if output else listing(report)
    try:
        file.write(report, has_failures=any(side.left_out for side in pairs.treebanks), page=page)
    finally:  # the scores are shown even if the file must be kept
        print(json_text(report) if as_json else text_of([*listed, *summary(report)]))
    pairs.exit_if_any_failed()


def _side_names(a: Path, b: Path) -> tuple[str, str]:
    """Return a short name for each side: the last parts in which the two paths differ."""
    pairs = zip(reversed(a.resolve().parts), reversed(b.resolve().parts), strict=False)
    first, second = next(((x, y) for x, y in pairs if x != y), ("A", "B"))
    return shown(Path(first)), shown(Path(second))

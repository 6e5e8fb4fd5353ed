"""`spacy-rst stats` counts what a treebank holds, and lists what an annotator should check."""

from pathlib import Path
from typing import Annotated

import typer

from ..evaluation.count_tables import TABLES, summary
from ..evaluation.counts import count
from ..evaluation.tables import text_of
from ..evaluation.treebank import Treebank
from .options import Encoding, Force, output_option
from .reports import AsJson, ReportFile, json_text, table_option


def stats(
    input: Annotated[Path, typer.Argument(help="A treebank file, or a folder of them.")],
    by_folder: Annotated[
        bool, typer.Option("--by-folder", help="Also count each subfolder by itself.")
    ] = False,
    output: Annotated[Path | None, output_option("A .json, .csv or .tex file to write.")] = None,
    table: Annotated[str | None, table_option(TABLES)] = None,
    as_json: AsJson = False,
    encoding: Encoding = None,
    force: Force = False,
) -> None:
    """Count a treebank's documents, EDUs, relations and signals, and list what is unfinished."""
    treebank, file = Treebank(input, encoding), ReportFile(output, "stats", force, table, TABLES)
    file.check(treebank.files)
    report = count(treebank, by_folder=by_folder)
    if report["documents"] or not treebank.left_out:
        try:
            file.write(report, has_failures=bool(treebank.left_out))
        finally:  # the counts are shown even if the file must be kept
            print(json_text(report) if as_json else text_of(summary(report)))
    treebank.failures.exit_if_any()

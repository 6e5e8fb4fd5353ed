"""Write a report's table as LaTeX, for a paper to \\input."""

import warnings
from collections.abc import Sequence

from ..evaluation.tables import Cell, Table
from ..text.display import printable
from .latex import BEYOND_PDFLATEX, escaped


def latex_table(table: Table) -> str:
    """Return a `tabular` with the rules of booktabs, and warn of characters that pdflatex lacks."""
    columns = "".join("l" if is_text else "r" for is_text in table.text_columns())
    header, *rows = map(_row, table.all_rows())
    if foreign := sorted(set(BEYOND_PDFLATEX.findall("".join(rows)))):
        warnings.warn(
            f"pdflatex cannot show characters such as {' '.join(foreign[:5])}. Compile the table "
            "with lualatex and a font that has them.",
            stacklevel=2,
        )
    lines = [
        r"% A table by spacy-rst. \input it in a document that loads booktabs.",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        header,
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "".join(f"{line}\n" for line in lines)


def _row(cells: Sequence[Cell]) -> str:
    line = " & ".join(map(_cell, cells))
    # The command that ends the line before would take a bracket or a star for its argument.
    return "{}" * line.startswith(("[", "*")) + line + r" \\"


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return escaped(printable(cell))
    return "--" if cell is None else str(cell).replace("-", "$-$")

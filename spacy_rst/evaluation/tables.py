"""Lay out a report's tables, as text for the terminal or as rows for CSV and LaTeX."""

import unicodedata
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, compress, repeat

from ..text.display import printable

Cell = str | int | Decimal | None

# The least widths of columns, so that one table lines up with the next.
FIRST_WIDTH = 26
WIDTH = 5


@dataclass(frozen=True)
class Table:
    """A header and rows of the same length. In text, a cell that is None shows as a dash."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def all_rows(self) -> list[Sequence[Cell]]:
        """Return the header followed by the rows."""
        return [self.header, *self.rows]

    def text_columns(self) -> list[bool]:
        """Tell for each column whether it holds words, which are aligned left, and not numbers."""
        columns = zip(*self.all_rows(), strict=True)
        return [any(isinstance(cell, str) for cell in cells[1:]) for cells in columns]

    def without_empty(self, titles: Container[str]) -> "Table":
        """Return the table without those of the named columns that hold nothing."""
        kept = [
            title not in titles or any(cell is not None for cell in cells)
            for title, *cells in zip(*self.all_rows(), strict=True)
        ]
        rows = [list(compress(row, kept)) for row in self.rows]
        return Table(list(compress(self.header, kept)), rows)

    def text(self) -> str:
        """Return the table as lines of text, with words aligned left and numbers aligned right."""
        cells, widths = zip(*self.all_rows(), strict=True), chain([FIRST_WIDTH], repeat(WIDTH))
        columns = map(_column, cells, self.text_columns(), widths)
        return "\n".join("   ".join(line).rstrip() for line in zip(*columns, strict=True))


def percent(share: float | None) -> Decimal | None:
    """Return a share between 0 and 1 as a percentage with one decimal place."""
    return None if share is None else rounded(100 * share, 1)


def rounded(number: float | None, places: int) -> Decimal | None:
    """Round a number for a cell.

    A Decimal keeps its trailing zeros, unlike a float, and is a number in CSV, unlike a string.
    """
    return None if number is None else Decimal(f"{number:z.{places}f}")


def text_of(blocks: Iterable[Table | str]) -> str:
    """Join tables and strings with blank lines. A table without rows is left out."""
    shown = (block for block in blocks if isinstance(block, str) or block.rows)
    return "\n\n".join(block if isinstance(block, str) else block.text() for block in shown)


def _column(cells: Sequence[Cell], of_words: bool, least: int) -> list[str]:
    texts = ["-" if cell is None else printable(str(cell)) for cell in cells]
    width = max(least, *map(_width, texts))
    gaps = ((text, " " * (width - _width(text))) for text in texts)
    return [text + gap if of_words else gap + text for text, gap in gaps]


def _width(text: str) -> int:
    """Return how many columns of a terminal a text takes."""
    shown = (character for character in text if not unicodedata.combining(character))
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in shown)

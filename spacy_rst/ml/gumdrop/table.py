"""Features as a dense table for tree models, after the paper's two filters.

Frequency: a word outside the commonest ones stands as its part of speech. Redundancy: a category
goes if another implies it (Theil's U above 0.98), and a number if another tracks it (r above 0.95).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy
from numpy.typing import NDArray
from scipy.stats import entropy

from .features import Features, is_category, joined
from .protocols import Floats, WordLabels
from .vocabulary import Categories, frequent, numbered

MAX_THEILS_U = 0.98
MAX_CORRELATION = 0.95
RAREST_CATEGORY = 10
SMOOTHING = 20


@dataclass
class Table:
    """A category stands as the share of its training words that have a label.

    One split then separates the likely categories from the rest, in any tree library.
    """

    names: list[str]
    common_words: Categories
    rare_words_as: str
    categories: dict[str, tuple[Categories, Floats]]

    @classmethod
    def fit(
        cls, names: Sequence[str], docs: Sequence[Features], labels: WordLabels, *, top_words: int
    ) -> "Table":
        kinds = dict.fromkeys(map(_kind, names))
        dropped = redundant({kind: joined(docs, kind) for kind in kinds if kind != "word"})
        table = cls(
            names=[name for name in names if _kind(name) not in dropped],
            common_words=frequent(joined(docs, "word"), at_most=top_words),
            rare_words_as="pos" if "pos" in kinds else "case",
            categories={},
        )
        positive = labels > 0
        for name in table.names:
            if is_category(column := table._column(docs, name)):
                known = frequent(column, at_least=RAREST_CATEGORY)
                numbers = numbered(column, known)
                hits = numpy.bincount(numbers, positive) + SMOOTHING * positive.mean()
                shares = hits / (numpy.bincount(numbers) + SMOOTHING)
                table.categories[name] = (known, shares.astype(numpy.float32))
        return table

    def rows(self, docs: Sequence[Features]) -> Floats:
        rows = numpy.empty((sum(map(len, docs)), len(self.names)), numpy.float32)
        for index, name in enumerate(self.names):
            column = self._column(docs, name)
            if name in self.categories:
                known, shares = self.categories[name]
                column = shares[numbered(column, known)]
            rows[:, index] = column
        return rows

    def _column(self, docs: Sequence[Features], name: str) -> NDArray:
        column = joined(docs, name)
        if _kind(name) != "word":
            return column
        stand_ins = joined(docs, name.removesuffix("word") + self.rare_words_as)
        return numpy.where(numbered(column, self.common_words), column, stand_ins)


def redundant(columns: dict[str, NDArray]) -> set[str]:
    """The constant columns, and those that a kept one makes needless. Later columns go first."""
    numbers = {name: numpy.unique(col, return_inverse=True)[1] for name, col in columns.items()}
    kept = [name for name in columns if numbers[name].any()]

    def implies(other: str, name: str) -> bool:
        if is_category(columns[other]) != is_category(columns[name]):
            return False
        if is_category(columns[name]):
            return theils_u(numbers[name], given=numbers[other]) > MAX_THEILS_U
        return abs(numpy.corrcoef(columns[other], columns[name])[0, 1]) > MAX_CORRELATION

    for name in kept[::-1]:
        if any(implies(other, name) for other in kept if other != name):
            kept.remove(name)
    return set(columns) - set(kept)


def theils_u(numbers: NDArray, *, given: NDArray) -> float:
    """The share of one category's entropy that the other explains: I(X; Y) / H(X)."""
    own, other = entropy(numpy.bincount(numbers)), entropy(numpy.bincount(given))
    _, pairs = numpy.unique(numbers * (given.max() + 1) + given, return_counts=True)
    return (own + other - entropy(pairs)) / own


def _kind(name: str) -> str:
    return name.rpartition(".")[2]

"""Turns features into a dense table for tree models, with the two filters of Yu et al. (2019).

The frequency filter replaces all but the commonest words by their parts of speech. The redundancy
filter drops a category if another implies it (Theil's U above 0.98), and a number if another
correlates with it (Pearson's r above 0.95).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy
from numpy.typing import NDArray
from scipy.stats import entropy

from .features import Documents, is_category, joined
from .protocols import Floats, WordLabels
from .vocabulary import Categories, frequent, numbered

MAX_THEILS_U = 0.98
MAX_CORRELATION = 0.95
RAREST_CATEGORY = 10
SMOOTHING = 20


@dataclass
class Table:
    """Encodes features as numbers, with one row a word.

    A category is target-encoded: it becomes the smoothed share of its training words that have a
    positive label. One split then separates the likely categories from the rest, in any tree
    library.

    names: the features that passed the redundancy filter, one for each column.
    common_words: the words that pass the frequency filter.
    rare_words_as: the feature that replaces the other words.
    categories: for each categorical feature, its known values, of shape (known,), and their shares,
        of shape (1 + known,). The first share is for unknown values.
    """

    names: list[str]
    common_words: Categories
    rare_words_as: str
    categories: dict[str, tuple[Categories, Floats]]

    @classmethod
    def fit(
        cls, names: Sequence[str], docs: Documents, labels: WordLabels, *, top_words: int
    ) -> "Table":
        """Learn the filters and the encoding of the named features.

        labels: those of all the documents end to end, of shape (words,).
        top_words: how many words pass the frequency filter.
        """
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

    def rows(self, docs: Documents) -> Floats:
        """Return the table for these documents end to end, of shape (words, features)."""
        rows = numpy.empty((sum(map(len, docs)), len(self.names)), numpy.float32)
        for index, name in enumerate(self.names):
            column = self._column(docs, name)
            if name in self.categories:
                known, shares = self.categories[name]
                column = shares[numbered(column, known)]
            rows[:, index] = column
        return rows

    def _column(self, docs: Documents, name: str) -> NDArray:
        column = joined(docs, name)
        if _kind(name) != "word":
            return column
        stand_ins = joined(docs, name.removesuffix("word") + self.rare_words_as)
        return numpy.where(numbered(column, self.common_words), column, stand_ins)


def redundant(columns: dict[str, NDArray]) -> set[str]:
    """Name the columns, each of shape (words,), that are constant or implied by a kept one.

    Of two columns that imply each other, the later one is dropped.
    """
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
    """Return I(X; Y) / H(X), the share of one category's entropy that another explains.

    numbers, given: the values of X and of Y as small integers, of shape (words,).
    """
    entropy_x, entropy_y = entropy(numpy.bincount(numbers)), entropy(numpy.bincount(given))
    _, pairs = numpy.unique(numbers * (given.max() + 1) + given, return_counts=True)
    return (entropy_x + entropy_y - entropy(pairs)) / entropy_x


def _kind(name: str) -> str:
    """Return a feature's name without its steps: "pos" for "head.head.pos"."""
    return name.rpartition(".")[2]

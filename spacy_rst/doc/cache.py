"""Caching what is computed from a Doc's layers and tokens, until either changes."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy
from numpy.typing import NDArray
from spacy.attrs import IDX
from spacy.tokens import Doc

from .record import Layer

T = TypeVar("T")


class _Entry(NamedTuple):
    stored: list[Any]  # the layers' values, which are replaced and never modified
    offsets: NDArray[Any]  # of each token
    value: Any


class DocCache(Generic[T]):
    """Keeps the result of `compute` for each Doc, for as long as the Doc lives.

    compute: makes the value. That must not refer to the Doc, or neither would ever be freed.
    layers: those that it depends on. They must be stored as they are, without `pack`.
    """

    def __init__(self, compute: Callable[[Doc], T], layers: Sequence[Layer[Any]]) -> None:
        self._compute, self._layers = compute, layers
        self._entries: WeakKeyDictionary[Doc, _Entry] = WeakKeyDictionary()

    def get(self, doc: Doc, near: Sequence[int] | None = None) -> T:
        """Return the Doc's value, which is computed again if the Doc has changed.

        near: token indices. With these, the check takes constant time: it notices any change in the
            number of tokens, and any change to these tokens. Otherwise it compares all tokens.
        """
        stored, entry = [layer.get(doc) for layer in self._layers], self._entries.get(doc)
        if entry is None or not _is_current(entry, doc, stored, near):
            entry = self._entries[doc] = _Entry(stored, doc.to_array(IDX), self._compute(doc))
        return entry.value


def _is_current(entry: _Entry, doc: Doc, stored: list[Any], near: Sequence[int] | None) -> bool:
    offsets = entry.offsets
    if len(offsets) != len(doc) or any(
        a is not b for a, b in zip(stored, entry.stored, strict=True)
    ):
        return False
    if near is None:
        return numpy.array_equal(offsets, doc.to_array(IDX))
    return all(offsets[i] == doc[i].idx for i in near if i < len(doc))

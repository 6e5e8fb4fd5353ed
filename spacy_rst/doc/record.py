"""The discourse record on a Doc, and how its layers are declared.

The record holds character offsets in the `attrs` of an empty SpanGroup. Real spans would go
stale when tokens merge, and `user_data` is left out of a default DocBin.
"""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy
from spacy.tokens import Doc, SpanGroup

from .versions import Versions

RECORD_KEY = "spacy_rst"
VERSIONS = Versions("This Doc's discourse record")

T = TypeVar("T")
Json = dict[str, Any]

LAYERS: dict[str, "Layer[Any]"] = {}  # each after those that it stands on


class JsonForm(NamedTuple):
    """For a layer that JSON does not hold as it is stored. `read` gets the whole document."""

    write: Callable[[Doc], Any]
    read: Callable[[Doc, Json], None]
    edges: Callable[[Json], Iterable[int]] = lambda document: ()  # no token may run across these


@dataclass(frozen=True, eq=False)
class Layer(Generic[T]):
    """One thing that a Doc's record holds. Creating it declares it.

    name: its key in the record and in JSON.
    title: what a warning calls it when a format drops it; None for a setting or scratch.
    formats: those that hold it. "json" stands for .jsonl too, and .spacy holds every layer.
    stands_on: a change to any of these layers removes this one.
    pack, unpack: between its type and its stored form, which is plain JSON values, or
        bytes too if no format holds it.
    is_notable: whether a value holds anything to warn of.
    """

    name: str
    title: str | None = None
    formats: tuple[str, ...] = ()
    stands_on: tuple["Layer[Any]", ...] = ()
    pack: Callable[[T], Any] = lambda value: value
    unpack: Callable[[Any], T] = lambda stored: stored
    json: JsonForm | None = None
    is_notable: Callable[[T], object] = bool

    def __post_init__(self) -> None:
        LAYERS[self.name] = self

    def get(self, doc: Doc) -> T | None:
        stored = _record(doc).get(self.name)
        return None if stored is None else self.unpack(stored)

    def set(self, doc: Doc, value: T | None) -> None:
        """None removes the layer. Copies of a Doc never share the change."""
        record, stored = _record(doc), None if value is None else self.pack(value)
        if record.get(self.name) == stored:
            return
        stale = {self.name}
        for layer in LAYERS.values() if self.name in record else ():
            if any(base.name in stale for base in layer.stands_on):
                stale.add(layer.name)
        kept = {name: old for name, old in record.items() if name not in stale}
        attrs = VERSIONS.stamped(kept if stored is None else {**kept, self.name: stored})
        doc.spans[RECORD_KEY] = SpanGroup(doc, name=RECORD_KEY, attrs=attrs)

    def copy(self, source: Doc, target: Doc) -> None:
        self.set(target, self.get(source))

    def is_lost_in(self, format: str, doc: Doc) -> bool:
        if not self.title or format == "spacy" or format.replace("jsonl", "json") in self.formats:
            return False
        return (value := self.get(doc)) is not None and bool(self.is_notable(value))

    def json_form(self) -> JsonForm:
        return self.json or JsonForm(
            lambda doc: _record(doc).get(self.name),
            lambda doc, document: self.set(doc, self.unpack(document[self.name])),
        )


def pack_array(array: numpy.ndarray) -> bytes:
    numpy.save(buffer := io.BytesIO(), array, allow_pickle=False)
    return buffer.getvalue()


def unpack_array(stored: bytes) -> numpy.ndarray:
    return numpy.load(io.BytesIO(stored), allow_pickle=False)


def _record(doc: Doc) -> Json:
    # `Doc.from_docs` and `Doc.from_json` keep the group and lose its attrs.
    record = doc.spans[RECORD_KEY].attrs if RECORD_KEY in doc.spans else None
    return VERSIONS.upgraded(record) if record else {}

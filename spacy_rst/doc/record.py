"""The record that holds all of spacy-rst's annotations on a Doc, and how its layers are declared.

The record is a dict in the `attrs` of an empty SpanGroup, and it refers to the text by character
offsets. Real spans would go stale when tokens are merged, and a default DocBin leaves out
`user_data`.
"""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy
from spacy.tokens import Doc, SpanGroup

from .copies import RECORD_KEY, mark_as_annotated
from .versions import Versions

VERSIONS = Versions("This Doc's discourse record")

T = TypeVar("T")
Json = dict[str, Any]

LAYERS: dict[str, "Layer[Any]"] = {}  # by name, each after the layers that it stands on


class JsonForm(NamedTuple):
    """How a layer is written to JSON and read from it, where that differs from its stored form.

    write: returns the value of the layer's field for a Doc.
    read: sets the layer on a Doc, given the whole JSON document.
    edges: returns the character offsets at which the layer needs token boundaries, given the whole
        JSON document.
    """

    write: Callable[[Doc], Any]
    read: Callable[[Doc, Json], None]
    edges: Callable[[Json], Iterable[int]] = lambda document: ()


@dataclass(frozen=True, eq=False)
class Layer(Generic[T]):
    """One kind of annotation in a Doc's record. Creating a Layer registers it in LAYERS.

    name: its key in the record and in JSON.
    title: what a warning calls it when a format drops it. Settings and temporary layers have None,
        and get no warning.
    formats: the formats that hold it. "json" stands for .jsonl too, and .spacy holds every layer.
    stands_on: the layers that it depends on. A change to any of them removes this one.
    pack, unpack: convert a value to and from its stored form. That form is made of JSON values, and
        may also hold bytes if `formats` is empty.
    json: its form in JSON, if that is not the stored form.
    is_notable: tells whether the loss of a value deserves a warning.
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
        """Return the layer's value, or None if the Doc does not have it.

        Raises RstError if a newer version of spacy-rst wrote the record.
        """
        stored = _record(doc).get(self.name)
        return None if stored is None else self.unpack(stored)

    def set(self, doc: Doc, value: T | None) -> None:
        """Store a value, or remove the layer if it is None.

        If this changes an earlier value, the layers that stand on this one are removed. The record
        is replaced and not modified, so copies of the Doc never share the change.
        """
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
        mark_as_annotated(doc)

    def copy(self, source: Doc, target: Doc) -> None:
        """Give `target` the value that `source` has, or none if that has none."""
        self.set(target, self.get(source))

    def is_lost_in(self, format: str, doc: Doc) -> bool:
        """Tell whether writing the Doc in a format would lose a notable value of this layer."""
        if not self.title or format == "spacy" or format.replace("jsonl", "json") in self.formats:
            return False
        return (value := self.get(doc)) is not None and bool(self.is_notable(value))

    def json_form(self) -> JsonForm:
        """Return how the layer is written to JSON and read back, by default as it is stored."""
        return self.json or JsonForm(
            lambda doc: _record(doc).get(self.name),
            lambda doc, document: self.set(doc, self.unpack(document[self.name])),
        )


def pack_array(array: numpy.ndarray) -> bytes:
    """Return an array as the bytes of a .npy file, which a record can hold."""
    numpy.save(buffer := io.BytesIO(), array, allow_pickle=False)
    return buffer.getvalue()


def unpack_array(stored: bytes) -> numpy.ndarray:
    """Return the array that `pack_array` stored."""
    return numpy.load(io.BytesIO(stored), allow_pickle=False)


def _record(doc: Doc) -> Json:
    group = doc.spans.get(RECORD_KEY)
    if group is None or not group.attrs:
        return {}
    mark_as_annotated(doc)  # the mark is not stored, so a Doc that was loaded lacks it
    return VERSIONS.upgraded(group.attrs)

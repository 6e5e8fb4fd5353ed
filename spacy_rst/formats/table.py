"""The formats by name. A format's name is also its file extension."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from spacy.tokens import Doc

from ..annotations import get_meta, read_field
from ..errors import RstError
from ..words import Words
from . import dis, disrpt, docbin, edus, jsonl, rs3, rsd
from .source import Source

T = TypeVar("T")
Writer = Callable[[Iterable[Doc]], Iterator[bytes]]

# What a Doc can hold beside its text and EDUs, and how to tell whether it does.
LAYERS: dict[str, Callable[[Doc], object]] = {
    "trees": lambda doc: read_field(doc, "tree"),
    "scores": lambda doc: any((read_field(doc, "tree") or {}).get("scores", ())),
    "connectives": lambda doc: read_field(doc, "connectives"),
    "sentences": jsonl.has_sentences,
    "paragraphs": lambda doc: Words.of(doc).paragraph_starts[1:].any(),
    "metadata": lambda doc: get_meta(doc).keys() - {"id", "disrpt_spelling"},
    "syntax": lambda doc: len(doc) and any(map(doc.has_annotation, ("POS", "TAG", "DEP"))),
    "entities": lambda doc: doc.ents,
}
JSON_LAYERS = set(LAYERS) - {"syntax", "entities"}


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Source], list[Doc]]
    serialize: Writer  # lazily, where the format allows
    layers: set[str]
    holds_several: bool = True
    also_drops: Callable[[Doc], list[str]] = lambda doc: []

    def dropped(self, doc: Doc) -> list[str]:
        """What the Doc or the file it came from holds, and this format's writer leaves out."""
        lost = [name for name, has in LAYERS.items() if name not in self.layers and has(doc)]
        return [*(read_field(doc, "unread") or ()), *lost, *self.also_drops(doc)]


def only_document(documents: Iterable[T], format_name: str) -> T:
    first = list(islice(documents, 2))
    if len(first) != 1:
        raise RstError(
            f"One .{format_name} file holds one document, and there are "
            f"{'several' if first else 'none'}. Write a file for each to a folder, or use .jsonl."
        )
    return first[0]


def _one_document(
    name: str, read: Callable[[Source], list[Doc]], write: Callable[[Doc], bytes], layers: set[str]
) -> Format:
    def serialize(docs: Iterable[Doc]) -> Iterator[bytes]:
        yield write(only_document(docs, name))

    return Format(name, read, serialize, layers, holds_several=False)


def _disrpt(name: str, layers: set[str]) -> Format:
    return Format(name, disrpt.read, lambda docs: disrpt.serialize(docs, name), layers)


FORMATS = {
    format.name: format
    for format in (
        _one_document("rs3", rs3.read, rs3.write, {"trees", "paragraphs"}),
        _one_document("rs4", rs3.read, rs3.write, {"trees", "paragraphs"}),
        _one_document("dis", dis.read, dis.write, {"trees", "paragraphs"}),
        replace(_one_document("rsd", rsd.read, rsd.write, {"trees"}), also_drops=rsd.dropped),
        _one_document("edus", edus.read, edus.write, set()),
        _disrpt("tok", {"connectives"}),
        _disrpt("conll", {"connectives", "sentences", "paragraphs", "syntax"}),
        _disrpt("conllu", {"connectives", "sentences", "paragraphs", "syntax"}),
        Format("json", jsonl.read_json, jsonl.write_json, JSON_LAYERS),
        Format("jsonl", jsonl.read_jsonl, jsonl.write_jsonl, JSON_LAYERS),
        Format("spacy", docbin.read, docbin.write, set(LAYERS)),
    )
}


def format_named(name: str) -> Format:
    if found := FORMATS.get(name.lower().lstrip(".")):
        return found
    raise RstError(f"Unknown format {name!r}. Choose from: {', '.join(FORMATS)}.")


def has_format(path: Path) -> bool:
    return path.suffix[1:].lower() in FORMATS


def format_of(path: Path) -> Format:
    if not has_format(path):
        raise RstError(f"{path}: the extension must name a format: .{', .'.join(FORMATS)}.")
    return format_named(path.suffix)

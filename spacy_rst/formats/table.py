"""The table of file formats, by name. A format's name is also its file extension."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from spacy.tokens import Doc

from ..doc.annotations import TREE, UNREAD
from ..doc.record import LAYERS, Layer
from ..doc.words import Words
from ..errors import RstError
from . import docbin, jsonl
from .documents.kinds import REFUSED
from .source import Source
from .treebanks import dis, disrpt, edus, links, prompt, rs3, rsd
from .treebanks.annotated import kept_as_signals
from .treebanks.disrpt import rels

T = TypeVar("T")
Reader = Callable[[Source], list[Doc]]
Writer = Callable[[Iterable[Doc]], Iterator[bytes]]

# What a Doc holds outside the record's own layers, and how to tell whether it does.
TRAITS: dict[str, Callable[[Doc], object]] = {
    "scores": lambda doc: (tree := TREE.get(doc)) and any(tree["scores"]),
    "sentences": jsonl.has_sentences,
    "paragraphs": lambda doc: Words.of(doc).paragraph_starts[1:].any(),
    "syntax": lambda doc: len(doc) and any(map(doc.has_annotation, ("POS", "TAG", "DEP"))),
    "entities": lambda doc: doc.ents,
}
JSON_TRAITS = {"scores", "sentences", "paragraphs"}


@dataclass(frozen=True)
class Format:
    """A file format: how it is read and written, and what it can hold.

    read: returns the Docs of a file.
    serialize: yields the bytes of a file for some Docs, lazily where the format allows.
    traits: the names of those TRAITS that it holds. Each layer lists its formats itself.
    holds_several: whether one file can hold several documents.
    also_drops: describes any further losses for a given Doc.
    also_keeps: returns the layers of a given Doc that survive although they do not list this
        format.
    """

    name: str
    read: Reader
    serialize: Writer
    traits: set[str]
    holds_several: bool = True
    also_drops: Callable[[Doc], list[str]] = lambda doc: []
    also_keeps: Callable[[Doc], list[Layer[Any]]] = lambda doc: []

    def dropped(self, doc: Doc) -> list[str]:
        """Name what the Doc, or the file it came from, holds and this format leaves out."""
        lost = [layer for layer in LAYERS.values() if layer.is_lost_in(self.name, doc)]
        kept = self.also_keeps(doc) if lost else []
        layers = [str(layer.title) for layer in lost if layer not in kept]
        traits = [name for name, has in TRAITS.items() if name not in self.traits and has(doc)]
        return [*(UNREAD.get(doc) or ()), *layers, *traits, *self.also_drops(doc)]


def only_document(documents: Iterable[T], format_name: str) -> T:
    """Return the one document that a format can hold. Raises RstError for none or several."""
    first = list(islice(documents, 2))
    if len(first) != 1:
        raise RstError(
            f"One .{format_name} file holds one document, and there are "
            f"{'several' if first else 'none'}. Write a file for each to a folder, or use .jsonl."
        )
    return first[0]


def _one_document(
    name: str, read: Reader, write: Callable[[Doc], bytes], traits: set[str], **options: Any
) -> Format:
    """Return a format whose files hold one document. `options` are further fields of Format."""

    def serialize(docs: Iterable[Doc]) -> Iterator[bytes]:
        yield write(only_document(docs, name))

    return Format(name, read, serialize, traits, holds_several=False, **options)


def _disrpt(name: str, traits: set[str]) -> Format:
    serialize = partial(disrpt.serialize, extension=name)
    kept = partial(disrpt.also_kept, extension=name)
    return Format(name, disrpt.read, serialize, traits, also_keeps=kept)


_write_rs4 = partial(rs3.write, annotated=True)


def _unreadable(source: Source) -> list[Doc]:
    raise source.error("contents", f"this is {REFUSED['.rels']}.")


# The formats that can be read and written. OUTPUT_FORMATS adds those that are only written.
FORMATS = {
    format.name: format
    for format in (
        _one_document("rs3", rs3.read, rs3.write, {"paragraphs"}),
        _one_document("rs4", rs3.read, _write_rs4, {"paragraphs"}, also_keeps=kept_as_signals),
        _one_document("dis", dis.read, dis.write, {"paragraphs"}),
        _one_document(
            "rsd", rsd.read, rsd.write, set(), also_drops=links.dropped, also_keeps=kept_as_signals
        ),
        _one_document("edus", edus.read, edus.write, {"paragraphs"}),
        _one_document("prompt", prompt.read, prompt.write, {"paragraphs"}),
        _disrpt("tok", set()),
        _disrpt("conll", {"sentences", "paragraphs", "syntax"}),
        _disrpt("conllu", {"sentences", "paragraphs", "syntax"}),
        Format("json", partial(jsonl.read, jsonl.json_records), jsonl.write_json, JSON_TRAITS),
        Format("jsonl", partial(jsonl.read, jsonl.jsonl_records), jsonl.write_jsonl, JSON_TRAITS),
        Format("spacy", docbin.read, docbin.write, set(TRAITS)),
    )
}
OUTPUT_FORMATS = FORMATS | {
    # This is a table of the tree's relations. Nobody takes it for a copy of the document, so
    # nothing is reported as dropped.
    "rels": Format(
        "rels", _unreadable, rels.serialize, set(TRAITS), also_keeps=lambda doc: [*LAYERS.values()]
    )
}


def has_format(path: Path) -> bool:
    """Tell whether a path's extension names a format that can be read."""
    return path.suffix[1:].lower() in FORMATS


def format_of(path: Path) -> Format:
    """Return the format that a path's extension names. Raises RstError if it names none."""
    if (name := path.suffix[1:].lower()) not in OUTPUT_FORMATS:
        raise RstError(f"{path}: the extension must name a format: .{', .'.join(OUTPUT_FORMATS)}.")
    return OUTPUT_FORMATS[name]

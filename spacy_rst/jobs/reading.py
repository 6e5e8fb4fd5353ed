"""An input file as a stream of items. Whatever cannot be read becomes an item with a problem."""

import json
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from typing import TextIO

from spacy.tokens import DocBin

from ..annotations import get_meta
from ..errors import RstError
from ..formats.files import read
from ..formats.jsonl import FORMAT, Records, json_records, jsonl_records
from ..formats.source import Source, is_gzip, shown
from ..formats.table import has_format
from .inputs import JSONL_SUFFIXES, MARKDOWN_SUFFIXES, InputFile
from .items import Item
from .models import Model, bounded_vocabulary, tokenizer_of

MAX_CHARACTERS = 1_000_000  # spaCy's `max_length`, which is known here before a model loads
TOO_LONG = "the text is longer than the limit of {:,} characters. Split it into parts."


@dataclass(frozen=True)
class Reader:
    model: Model | None  # without one, only treebank files are read, and of any length
    encoding: str | None = None
    jsonl: bool = False  # whatever the extension says

    def items(self, file: InputFile) -> Iterator[Item]:
        blank = Item(shown(file.path), file.id, is_whole_file=True, input_bytes=file.size)
        try:
            for item in self._items(file, blank):
                is_too_long = self.model and item.characters > MAX_CHARACTERS
                yield item.failed(TOO_LONG.format(MAX_CHARACTERS)) if is_too_long else item
        except RstError as problem:
            yield replace(blank, problem=str(problem))
        except OSError as error:
            yield blank.failed(error.strerror or error)

    def holds_records(self, file: InputFile) -> bool:
        return self.jsonl or file.suffix in (".json", *JSONL_SUFFIXES)

    def _items(self, file: InputFile, blank: Item) -> Iterator[Item]:
        source = Source(file.path, encoding=self.encoding)
        if self.jsonl or file.suffix in JSONL_SUFFIXES:
            yield from self._records(source, jsonl_records, blank)
        elif file.suffix == ".json":
            items = list(self._records(source, json_records, blank))
            if len(items) == 1:  # it is named after the file
                name = blank.id if items[0].id == f"{blank.id}-1" else items[0].id
                items = [replace(items[0], id=name, is_whole_file=True)]
            yield from items
        elif has_format(file.name) or not self.model:
            yield from self._treebank(file, blank)
        else:
            text = source.text(MAX_CHARACTERS + 2)
            if file.suffix != ".txt" and _is_record(text.lstrip().partition("\n")[0]):
                yield blank.failed("this looks like JSONL. Add --jsonl, or name a text file .txt.")
            else:
                layout = "markdown" if file.suffix in MARKDOWN_SUFFIXES else "auto"
                yield replace(blank, content=text.encode(), characters=len(text), paragraphs=layout)

    def _records(
        self, source: Source, records: Callable[[Source, TextIO], Records], blank: Item
    ) -> Iterator[Item]:
        with source.opened() as stream:
            raw, position = getattr(stream.buffer, "fileobj", stream.buffer), 0
            for unit, number, record in records(source, stream):
                start, position = position, raw.tell() if raw.seekable() else 0
                item = Item(f"{blank.place}, {unit} {number}", f"{blank.id}-{number}", "json")
                yield self._record(replace(item, input_bytes=position - start), record)

    def _record(self, item: Item, record: object) -> Item:
        if isinstance(record, RstError):
            return replace(item, problem=str(record))
        record = record if isinstance(record, dict) else {}
        if record.get("id") is not None:
            item = _identified(item, record["id"])
        if not isinstance(record.get("text"), str):
            return item.failed('expected an object with a "text" string.')
        item = replace(item, is_annotated=record.get("format") == FORMAT)
        return replace(item, content=json.dumps(record).encode(), characters=len(record["text"]))

    def _treebank(self, file: InputFile, blank: Item) -> list[Item]:
        if is_gzip(file.path):
            return [blank.failed("unpack it first or, if it is JSONL, add --jsonl.")]
        nlp = tokenizer_of(self.model) if self.model else None
        with bounded_vocabulary(nlp) if nlp else nullcontext():
            docs = read(file.path, nlp=nlp, encoding=self.encoding)
            return [
                replace(
                    _identified(blank, get_meta(doc)["id"]),
                    kind="docbin",
                    is_annotated=True,
                    content=DocBin(docs=[doc]).to_bytes() if nlp else b"",
                    doc=None if nlp else doc,
                    characters=len(doc.text),
                    is_whole_file=len(docs) == 1,
                    input_bytes=file.size // len(docs),
                )
                for doc in docs
            ]


def _identified(item: Item, identifier: object) -> Item:
    name = str(identifier).encode(errors="replace").decode()
    return replace(item, id=name, place=f"{item.place} (id {name[:80]})")


def _is_record(line: str) -> bool:
    with suppress(ValueError, RecursionError):
        return line.startswith("{") and "text" in json.loads(line)
    return False

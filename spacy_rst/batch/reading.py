"""Reading an input file as a stream of items."""

import json
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import TextIO

from spacy.tokens import DocBin

from ..doc.annotations import get_meta
from ..doc.record import Json
from ..errors import RstError
from ..formats.documents.csv_rows import CSV_SUFFIXES, csv_records
from ..formats.documents.kinds import DOCUMENTS, read_document
from ..formats.documents.text_files import read_text
from ..formats.files import read_treebank_file
from ..formats.jsonl import FORMAT, Records, json_records, jsonl_records
from ..formats.source import Source, is_gzip, shown
from ..formats.table import has_format
from .inputs import JSONL_SUFFIXES, InputFile
from .items import Item
from .models import Model, bounded_vocabulary, load_tokenizer
from .originals import Originals

MAX_CHARACTERS = 1_000_000  # spaCy's `max_length`, which is known here before a model loads
TOO_LONG = "the text is longer than the limit of {:,} characters. Split it into parts."


@dataclass(frozen=True)
class Reader:
    """Reads texts, documents, JSON, JSONL, CSV and treebank files, by their extensions.

    model: the model whose tokenizer treebank files get. With None, only treebank files and JSON are
        read, and they may be of any length.
    encoding: the files' encoding, or None for UTF-8 or what a file declares.
    jsonl: whether to read every file as JSONL, whatever its extension.
    text_field, id_field: the fields of a JSON or CSV record that hold its text and its id.
    originals: where .rs3 and .rs4 files get their paragraphs from.
    """

    model: Model | None
    encoding: str | None = None
    jsonl: bool = False
    text_field: str = "text"
    id_field: str = "id"
    originals: Originals | None = None

    def items(self, file: InputFile) -> Iterator[Item]:
        """Yield an item for each document. What cannot be read becomes an item with a problem."""
        base = Item(shown(file.path), file.id, is_whole_file=True, input_bytes=file.size)
        try:
            for item in self._items(file, base):
                is_too_long = self.model and item.characters > MAX_CHARACTERS
                yield item.failed(TOO_LONG.format(MAX_CHARACTERS)) if is_too_long else item
        except RstError as problem:
            yield replace(base, problem=str(problem))
        except OSError as error:
            yield base.failed(error.strerror or error)

    def holds_records(self, file: InputFile) -> bool:
        """Tell whether the file is read as JSON or JSONL."""
        return self.jsonl or file.suffix in (".json", *JSONL_SUFFIXES)

    def _items(self, file: InputFile, base: Item) -> Iterator[Item]:
        """Read the file by its kind. `base` is an item without content for the file as a whole."""
        source = Source(file.path, encoding=self.encoding)
        if self.jsonl or file.suffix in JSONL_SUFFIXES:
            yield from self._records(source, jsonl_records, base)
        elif file.suffix == ".json":
            items = list(self._records(source, json_records, base))
            if len(items) == 1:  # it is named after the file
                name = base.id if items[0].id == f"{base.id}-1" else items[0].id
                items = [replace(items[0], id=name, is_whole_file=True)]
            yield from items
        elif has_format(file.name) or not self.model:
            yield from self._treebank(file, base)
        elif file.suffix in CSV_SUFFIXES:
            rows = partial(csv_records, text_field=self.text_field, id_field=self.id_field)
            yield from self._records(source, rows, base)
        elif file.suffix in DOCUMENTS:
            record = read_document(source, file.suffix)
            content, size = json.dumps(record).encode(), len(record["text"])
            yield replace(base, kind="json", content=content, characters=size, paragraphs=None)
        else:
            text, paragraphs = read_text(source, file.suffix, MAX_CHARACTERS + 2)
            yield replace(base, content=text.encode(), characters=len(text), paragraphs=paragraphs)

    def _records(
        self, source: Source, records: Callable[[Source, TextIO], Records], base: Item
    ) -> Iterator[Item]:
        """Yield an item for each record, with the number of bytes that were read for it."""
        with source.opened(is_streamed=records is not json_records) as stream:
            position = 0
            for place, number, record in records(source, stream):
                start = position
                position = os.lseek(stream.fileno(), 0, os.SEEK_CUR) if base.input_bytes else 0
                item = Item(f"{base.place}, {place}", f"{base.id}-{number}", "json")
                yield self._record(replace(item, input_bytes=position - start), record)

    def _record(self, item: Item, record: object) -> Item:
        """Fill the item from a record, or from the RstError that stands in the record's place."""
        if isinstance(record, RstError):
            return replace(item, problem=str(record))
        record = record if isinstance(record, dict) else {}
        item = replace(item, is_annotated=record.get("format") == FORMAT)
        text_field = "text" if item.is_annotated else self.text_field
        id_field = "id" if item.is_annotated else self.id_field
        if record.get(id_field) is not None:
            item = _identified(item, record[id_field])
        elif id_field != "id" and record and id_field not in record:
            warnings.warn(f'Records that have no "{id_field}" field are numbered.', stacklevel=1)
        if not isinstance(record.get(text_field), str):
            is_missing = record and text_field not in record
            remedy = " Name its field with --text-field." if is_missing else ""
            return item.failed(f'expected an object with a "{text_field}" string.{remedy}')
        if (text_field, id_field) != ("text", "id"):
            record = _renamed(record, {"text": text_field, "id": id_field})
        return replace(item, content=json.dumps(record).encode(), characters=len(record["text"]))

    def _treebank(self, file: InputFile, base: Item) -> list[Item]:
        if is_gzip(file.path):
            return [base.failed("unpack it first or, if it is JSONL, add --jsonl.")]
        nlp = load_tokenizer(self.model) if self.model else None
        with bounded_vocabulary(nlp) if nlp else nullcontext():
            original = self.originals.paragraphs_of(file.path) if self.originals else ()
            docs = read_treebank_file(file.path, nlp=nlp, encoding=self.encoding, original=original)
            return [
                replace(
                    _identified(base, get_meta(doc)["id"]),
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
    """Give the item this id, and name the id in its place."""
    name = str(identifier).encode(errors="replace").decode()
    return replace(item, id=name, place=f"{item.place} (id {name[:80]})")


def _renamed(record: Json, fields: dict[str, str]) -> Json:
    """Rename a record's fields. `fields` maps each new name to the old one.

    Another field that already has a new name is kept, with the prefix "original_".
    """
    others = {
        f"original_{name}" if name in fields else name: value
        for name, value in record.items()
        if name not in fields.values()
    }
    return others | {new: record.get(old) for new, old in fields.items()}

"""An input file as a stream of items. Whatever cannot be read becomes an item with a problem."""

import json
import os
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TextIO

from spacy.tokens import DocBin

from ..doc.annotations import get_meta
from ..doc.record import Json
from ..errors import RstError
from ..formats.documents.converter import DOCUMENTS, to_markdown
from ..formats.documents.csv_rows import csv_records
from ..formats.files import read
from ..formats.jsonl import FORMAT, Records, json_records, jsonl_records
from ..formats.source import Source, is_gzip, shown
from ..formats.table import has_format
from .inputs import CSV_SUFFIXES, JSONL_SUFFIXES, MARKDOWN_SUFFIXES, InputFile
from .items import Item
from .models import Model, bounded_vocabulary, tokenizer_of

MAX_CHARACTERS = 1_000_000  # spaCy's `max_length`, which is known here before a model loads
TOO_LONG = "the text is longer than the limit of {:,} characters. Split it into parts."
# How a file begins that is parsed as a text though it is none, and how to have it read rightly.
MARKUP = {
    r'\{ *".*\}\s*(\n\s*\{|\Z)': "JSONL. Add --jsonl, and --text-field if need be",
    r'\[?\s*\{\s*"': "JSON. Save it as .json",
    r"(<[?!][^>]*>\s*)*<rst\b": "an RST tree. Save it as .rs3",
    r"(?i:(<\?[^>]*>\s*)?<(!doctype html|html|head|body|p|div|h1)\b)": "HTML. Save it as .html",
    r"<\?xml": "XML. Save its text as .txt",
    r"(%.*\n+)*\\documentclass\b": "LaTeX. Save its text as .txt or .md",
    r"\(\s*Root\s*\((span|leaf)": "an RST tree. Save it as .dis",
    r"(#.*\n)*1(-\d+)?(\t[^\t\n]*){9}\n": "a treebank. Save it as .conllu, .tok or .rsd",
}


@dataclass(frozen=True)
class Reader:
    model: Model | None  # without one, only treebank files are read, and of any length
    encoding: str | None = None
    jsonl: bool = False  # whatever the extension says
    text_field: str = "text"
    id_field: str = "id"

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
        elif file.suffix in CSV_SUFFIXES:
            rows = partial(csv_records, text_field=self.text_field, id_field=self.id_field)
            yield from self._records(source, rows, blank)
        else:
            yield self._text(source, file.suffix, blank)

    def _text(self, source: Source, suffix: str, blank: Item) -> Item:
        is_document = suffix in DOCUMENTS
        text = to_markdown(source, suffix) if is_document else source.text(MAX_CHARACTERS + 2)
        if is_document or suffix in MARKDOWN_SUFFIXES:
            blank = replace(blank, paragraphs="markdown")
        elif suffix != ".txt":
            if _is_record(text.lstrip().partition("\n")[0]):
                return blank.failed("this looks like JSONL. Add --jsonl, or name a text file .txt.")
            head = text.lstrip()[:10_000]
            if kind := next((MARKUP[start] for start in MARKUP if re.match(start, head)), None):
                source.warn("line 1", f"this is parsed as plain text, but looks like {kind}.")
        return replace(blank, content=text.encode(), characters=len(text))

    def _records(
        self, source: Source, records: Callable[[Source, TextIO], Records], blank: Item
    ) -> Iterator[Item]:
        with source.opened() as stream:
            position = 0
            for unit, number, record in records(source, stream):
                start, position = (
                    position,
                    os.lseek(stream.fileno(), 0, os.SEEK_CUR) if blank.input_bytes else 0,
                )
                item = Item(f"{blank.place}, {unit} {number}", f"{blank.id}-{number}", "json")
                yield self._record(replace(item, input_bytes=position - start), record)

    def _record(self, item: Item, record: object) -> Item:
        if isinstance(record, RstError):
            return replace(item, problem=str(record))
        record = record if isinstance(record, dict) else {}
        item = replace(item, is_annotated=record.get("format") == FORMAT)
        text_field, id_field = (
            ("text", "id") if item.is_annotated else (self.text_field, self.id_field)
        )
        if record.get(id_field) is not None:
            item = _identified(item, record[id_field])
        elif id_field != "id" and record and id_field not in record:
            warnings.warn(f'Records that have no "{id_field}" field are numbered.', stacklevel=1)
        if not isinstance(record.get(text_field), str):
            remedy = " Name its field with --text-field." * bool(
                record and text_field not in record
            )
            return item.failed(f'expected an object with a "{text_field}" string.{remedy}')
        if (text_field, id_field) != ("text", "id"):
            record = _renamed(record, {"text": text_field, "id": id_field})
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


def _renamed(record: Json, fields: dict[str, str]) -> Json:
    """A field that has one of the new names already is kept as "original_" and its name."""
    others = {
        f"original_{name}" if name in fields else name: value
        for name, value in record.items()
        if name not in fields.values()
    }
    return others | {new: record.get(old) for new, old in fields.items()}


def _is_record(line: str) -> bool:
    with suppress(ValueError, RecursionError):
        return line.startswith("{") and "text" in json.loads(line)
    return False

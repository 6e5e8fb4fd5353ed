"""An input file as a stream of items. Whatever cannot be read becomes an item with a problem."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import BinaryIO, TextIO

from spacy.tokens import DocBin

from ..annotations import get_meta
from ..errors import RstError
from ..formats.files import read
from ..formats.table import has_format
from .inputs import JSONL_SUFFIXES, STANDARD_INPUT, InputFile, is_gzip, shown
from .items import Item
from .models import Model, bounded_vocabulary, tokenizer_of

MAX_CHARACTERS = 1_000_000  # spaCy's `max_length`, which is known here before a model loads
MAX_LINE = 64 * MAX_CHARACTERS  # leaves room for a text's annotations
TOO_LONG = "the text is longer than the limit of {:,} characters. Split it into parts."
UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Reader:
    model: Model
    encoding: str | None = None
    jsonl: bool = False  # whatever the extension says

    def items(self, file: InputFile) -> Iterator[Item]:
        try:
            if self.jsonl or file.suffix in JSONL_SUFFIXES:
                yield from self._lines(file)
            elif has_format(file.name):
                yield from self._treebank(file)
            else:
                yield self._text(file)
        except RstError as problem:
            yield Item(file.label, problem=str(problem))
        except UnicodeError:
            yield Item(file.label).failed(self._wrong_encoding())
        except (OSError, EOFError, zlib.error) as error:
            yield Item(file.label).failed(getattr(error, "strerror", None) or error)

    def _text(self, file: InputFile) -> Item:
        with self._opened(file) as (stream, _):
            text = stream.read(MAX_CHARACTERS + 2).removeprefix("\ufeff")
        item = Item(file.label, shown(file.name.with_suffix("")), is_whole_file=True)
        if "\0" in text[:2] or UNDECODED_BYTE.search(text):
            line = UNDECODED_BYTE.split(text, 1)[0].count("\n") + 1 if "\0" not in text[:2] else 1
            return Item(f"{file.label}, line {line}").failed(self._wrong_encoding())
        if file.suffix != ".txt" and _is_record(text.lstrip().partition("\n")[0]):
            return item.failed("this looks like JSONL. Add --jsonl, or name a text file .txt.")
        return _limited(
            replace(item, content=text.encode(), characters=len(text), input_bytes=file.size)
        )

    def _lines(self, file: InputFile) -> Iterator[Item]:
        stem, position = shown(file.name.with_suffix("")), 0
        with self._opened(file) as (stream, raw):
            for number in count(1):
                if not (line := stream.readline(MAX_LINE)):
                    return
                item = Item(f"{file.label}, line {number}", f"{stem}-{number}", "json")
                if number == 1 and "\0" in line[:4]:  # UTF-16: no line could be read
                    yield item.failed(self._wrong_encoding())
                    return
                if len(line) == MAX_LINE and not line.endswith("\n"):
                    yield item.failed(f"the line is longer than {MAX_LINE:,} characters.")
                    while line and not line.endswith("\n"):
                        line = stream.readline(MAX_CHARACTERS)
                elif line := line.lstrip("\ufeff").rstrip():  # joined files keep their BOMs
                    start, position = position, raw.tell() if raw.seekable() else 0
                    yield self._record(replace(item, input_bytes=position - start), line)

    def _record(self, item: Item, line: str) -> Item:
        if not line.isascii() and UNDECODED_BYTE.search(line):
            return item.failed(self._wrong_encoding())
        try:
            record = json.loads(line)
        except json.JSONDecodeError as error:
            return item.failed(f"this is not JSON: {error.msg}, column {error.colno}.")
        except (RecursionError, ValueError):
            return item.failed("a value is too deep or too long.")
        record = record if isinstance(record, dict) else {}
        if record.get("id") is not None:
            item = _identified(item, record["id"])
        if not isinstance(record.get("text"), str):
            return item.failed('expected an object with a "text" string.')
        return _limited(replace(item, content=line.encode(), characters=len(record["text"])))

    def _treebank(self, file: InputFile) -> list[Item]:
        if is_gzip(file.path):
            raise RstError(f"{file.label}: unpack it first or, if it is JSONL, add --jsonl.")
        nlp = tokenizer_of(self.model)
        with bounded_vocabulary(nlp):
            docs = read(file.path, nlp=nlp, encoding=self.encoding)
            blank = Item(file.label, kind="docbin", is_whole_file=len(docs) == 1)
            return [
                _limited(
                    replace(
                        _identified(blank, get_meta(doc)["id"]),
                        content=DocBin(docs=[doc]).to_bytes(),
                        characters=len(doc.text),
                        input_bytes=file.size // len(docs),
                    )
                )
                for doc in docs
            ]

    @contextmanager
    def _opened(self, file: InputFile) -> Iterator[tuple[TextIO, BinaryIO]]:
        """Bytes that do not decode are kept as surrogates, so they spoil only their own line."""
        with ExitStack() as stack:
            is_stdin = file.path == STANDARD_INPUT
            raw = sys.stdin.buffer if is_stdin else stack.enter_context(file.path.open("rb"))
            data = stack.enter_context(gzip.GzipFile(fileobj=raw)) if is_gzip(file.path) else raw
            stream = io.TextIOWrapper(data, self.encoding or "utf-8", "surrogateescape")
            stack.callback(stream.detach)  # or it would close standard input
            yield stream, raw

    def _wrong_encoding(self) -> str:
        return (
            f"the text is not valid {self.encoding or 'UTF-8'}. Save it as plain text in UTF-8, "
            "or name its encoding: --encoding cp1252."
        )


def _identified(item: Item, identifier: object) -> Item:
    name = str(identifier).encode(errors="replace").decode()
    return replace(item, id=name, place=f"{item.place} (id {name[:80]})")


def _limited(item: Item) -> Item:
    too_long = item.characters > MAX_CHARACTERS
    return item.failed(TOO_LONG.format(MAX_CHARACTERS)) if too_long else item


def _is_record(line: str) -> bool:
    with suppress(ValueError, RecursionError):
        return line.startswith("{") and "text" in json.loads(line)
    return False

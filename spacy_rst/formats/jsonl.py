""".json and .jsonl, our own format. A tree is a flat list, so that any parser can load it."""

import json
from collections.abc import Container, Iterable, Iterator
from functools import partial
from typing import TextIO

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.annotations import META
from ..doc.record import LAYERS, Json, JsonForm
from ..doc.spans import extent_to_json, extents_from_json
from ..doc.versions import Versions
from ..errors import RstError
from .source import Source
from .treebanks.segments import tokenized

# A place, such as line 3, and its value or the RstError that stands for it.
Records = Iterator[tuple[str, int, object]]

MAX_LINE = 64_000_000  # leaves room for the annotations of the longest text
FORMAT = "spacy-rst"
# Every document has these fields, with these values for a layer that the Doc lacks.
BLANK: Json = {"format": FORMAT, "version": 1, "id": None, "text": "", "sentences": None}
BLANK |= {"edus": [], "connectives": None, "tree": None}
FIRST_FIELDS = {*BLANK, "meta", "paragraphs", "relations"}


def _others_to_meta(record: Json, fields: Container[str] = FIRST_FIELDS) -> Json:
    """A field that the document's version does not know is the user's own."""
    others = {name: value for name, value in record.items() if name not in fields}
    known = {name: value for name, value in record.items() if name in fields}
    return {**known, "meta": {**(record.get("meta") or {}), **others}}


VERSIONS = Versions("it", upgrades=(_others_to_meta,))


def read_json(source: Source) -> list[Doc]:
    with source.opened() as stream:
        return [_doc_at(*found, source) for found in json_records(source, stream)]


def read_jsonl(source: Source) -> list[Doc]:
    with source.opened() as stream:
        return [_doc_at(*found, source) for found in jsonl_records(source, stream)]


def json_records(source: Source, stream: TextIO) -> Records:
    content = _loaded(source.checked(stream.read()), source)
    for number, record in enumerate(content if isinstance(content, list) else [content], 1):
        yield "document", number, record


def jsonl_records(source: Source, stream: TextIO) -> Records:
    for number, line in enumerate(iter(partial(stream.readline, MAX_LINE), ""), 1):
        try:
            if len(line) == MAX_LINE and not line.endswith("\n"):
                while line and not line.endswith("\n"):
                    line = stream.readline(MAX_LINE)
                cause = f"the line is longer than {MAX_LINE:,} characters."
                raise source.error(f"line {number}", cause)
            if line := source.checked(line, number).rstrip():
                yield "line", number, _loaded(line, source, f"line {number}")
        except RstError as problem:
            yield "line", number, problem


def write_json(docs: Iterable[Doc]) -> Iterator[bytes]:
    records = [doc_to_json(doc) for doc in docs]
    yield _dumped(records[0] if len(records) == 1 else records)


def write_jsonl(docs: Iterable[Doc]) -> Iterator[bytes]:
    return (_dumped(doc_to_json(doc)) for doc in docs)


def doc_to_json(doc: Doc) -> Json:
    """Offsets count characters of the text. It takes the oldest version that can hold it."""
    record = {**BLANK, "text": doc.text}
    if has_sentences(doc):
        record["sentences"] = [extent_to_json(span) for span in doc.sents]
    for name, form in _forms().items():
        if LAYERS[name].get(doc) is not None:
            record[name] = form.write(doc)
    meta = dict(record.pop("meta", {}))
    record |= {"id": meta.pop("id", None)} | ({"meta": meta} if meta else {})
    return record if record.keys() <= FIRST_FIELDS else VERSIONS.stamped(record)


def doc_from_json(record: object, nlp: Language) -> Doc:
    """Any other object with a "text" gives a bare Doc, whose meta holds the other fields."""
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise RstError('expected an object with a "text" string.')
    if record.get("format") != FORMAT:
        if any(map(_has_extents, (record.get("edus"), record.get("tree")))):
            raise RstError(f'it has "edus" or a "tree", but not "format": "{FORMAT}".')
        meta = {name: value for name, value in record.items() if name != "text"}
        record = VERSIONS.stamped({"text": record["text"], "meta": meta})
    try:
        json.dumps(
            record, ensure_ascii=False
        ).encode()  # what fails here would fail whoever saves the Doc
        return _annotated(VERSIONS.upgraded(record), nlp)
    except UnicodeError:
        raise RstError("a string holds half of a surrogate pair, such as \\ud83d.") from None
    except RstError:
        raise
    except (KeyError, TypeError, AttributeError, OverflowError, ValueError) as error:
        raise RstError(f"a field is missing or has a wrong value ({error}).") from None


def has_sentences(doc: Doc) -> bool:
    """spaCy takes the only token of a Doc for a sentence, even if nobody marked it."""
    return len(doc) > 1 and doc.has_annotation("SENT_START")


def _has_extents(field: object) -> bool:
    return isinstance(field, list) and any(isinstance(x, dict) and "start" in x for x in field)


def _forms() -> dict[str, JsonForm]:
    return {name: layer.json_form() for name, layer in LAYERS.items() if "json" in layer.formats}


def _annotated(record: Json, nlp: Language) -> Doc:
    record = _others_to_meta(record, {*BLANK, *_forms()})
    forms = [form for name, form in _forms().items() if record.get(name) is not None]
    edges = [edge for form in forms for edge in form.edges(record)]
    sentence_starts = [start for start, _ in extents_from_json(record, "sentences")]
    doc = tokenized(record["text"], nlp, edges, sentence_starts)
    for form in forms:
        form.read(doc, record)
    named = {} if record.get("id") is None else {"id": record["id"]}
    META.set(doc, {**record["meta"], **named} or None)
    return doc


def _loaded(text: str, source: Source, place: str | None = None) -> object:
    try:
        return json.loads(text, parse_constant=lambda _: None)  # NaN is pandas' missing value
    except json.JSONDecodeError as error:
        cause = f"this is not JSON: {error.msg}, column {error.colno}."
        if not place and error.msg == "Extra data":
            cause += " If each line is a document, name the file .jsonl, or add --jsonl."
        elif text.strip() in ("[", "{"):
            cause += " If the file is one JSON value, name it .json."
        raise source.error(place or f"line {error.lineno}", cause) from None
    except (RecursionError, ValueError):
        raise source.error(place or "contents", "a value is too deep or too long.") from None


def _doc_at(unit: str, number: int, record: object, source: Source) -> Doc:
    if isinstance(record, RstError):
        raise record
    try:
        return doc_from_json(record, source.nlp)
    except RstError as error:
        raise source.error(f"{unit} {number}", str(error)) from None


def _dumped(content: object) -> bytes:
    """Some tools break lines at the three characters that are escaped here."""
    escapes = {ord(char): json.dumps(char)[1:-1] for char in "\x85\u2028\u2029"}
    try:
        text = json.dumps(content, ensure_ascii=False, allow_nan=False)
    except ValueError:  # JSON has no NaN or Infinity
        return _dumped(json.loads(json.dumps(content), parse_constant=lambda _: None))
    return (text.translate(escapes) + "\n").encode()

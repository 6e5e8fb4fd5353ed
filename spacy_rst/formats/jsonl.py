"""The .json and .jsonl formats, which are spacy-rst's own.

A tree is written as a flat list, so that any JSON parser can load it however deep it is.
"""

import io
import json
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial
from typing import TextIO

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.annotations import META, SENSES
from ..doc.record import LAYERS, Json, JsonForm
from ..doc.spans import extent_to_json, extents_from_json
from ..doc.versions import Versions
from ..errors import RstError
from .source import Source
from .treebanks.segments import tokenized

# Each record of a file: its place, such as "line 3", the number for its default id, and then its
# value or else the RstError that says why it could not be read.
Records = Iterator[tuple[str, int, object]]

MAX_LINE = 64_000_000  # leaves room for the annotations of the longest text
FORMAT = "spacy-rst"
# Every document has these fields, with these values for a layer that the Doc lacks.
DEFAULTS: Json = {"format": FORMAT, "version": 1, "id": None, "text": "", "sentences": None}
DEFAULTS |= {"edus": [], "connectives": None, "tree": None}
VERSION_1_FIELDS = {*DEFAULTS, "meta", "paragraphs", "relations"}
VERSION_2_FIELDS = VERSION_1_FIELDS | {"blocks", "signals", "secondary_edges"}
VERSION_2_FIELDS |= {"signal_types", "element_ids"}
EARLIER_FIELDS = (VERSION_1_FIELDS, VERSION_2_FIELDS)


def _others_to_meta(record: Json, fields: Container[str]) -> Json:
    """Move each field that is not among `fields` into "meta", since it is the user's own."""
    others = {name: value for name, value in record.items() if name not in fields}
    known = {name: value for name, value in record.items() if name in fields}
    return {**known, "meta": {**(record.get("meta") or {}), **others}}


VERSIONS = Versions(
    "it", upgrades=tuple(partial(_others_to_meta, fields=f) for f in EARLIER_FIELDS)
)


def read(records: Callable[[Source, TextIO], Records], source: Source) -> list[Doc]:
    """Read the Docs of a file. Raises RstError at the first record that is not a valid document.

    records: `json_records` or `jsonl_records`, which splits the file into records.
    """
    docs = []
    with source.opened(is_streamed=records is not json_records) as stream:
        for place, _, record in records(source, stream):
            if isinstance(record, RstError):
                raise record
            try:
                docs.append(doc_from_json(record, source.nlp))
            except RstError as error:
                raise source.error(place, str(error)) from None
    return docs


def json_records(source: Source, stream: TextIO) -> Records:
    """Yield each element of a .json file's array, or else its one value.

    Raises RstError if the file is not JSON.
    """
    content = _loaded(source.checked(stream.read()), source)
    for number, record in enumerate(content if isinstance(content, list) else [content], 1):
        yield f"document {number}", number, record


def jsonl_records(source: Source, stream: TextIO) -> Records:
    """Yield the value on each line of a .jsonl file that is not blank.

    A line that cannot be read gives an RstError as its value, so that the caller can go on.
    """
    for number, line in enumerate(bounded_lines(stream, MAX_LINE), 1):
        place = f"line {number}"
        try:
            if len(line) > MAX_LINE:
                raise source.error(place, f"the line is longer than {MAX_LINE:,} characters.")
            if line := source.checked(line, number).rstrip():
                yield place, number, _loaded(line, source, place)
        except RstError as problem:
            yield place, number, problem


def bounded_lines(stream: TextIO, limit: int) -> Iterator[str]:
    """Yield each line of a stream. Of one longer than `limit`, only one more character is kept."""
    while line := stream.readline(limit + 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = stream.readline(io.DEFAULT_BUFFER_SIZE)
        yield line


def write_json(docs: Iterable[Doc]) -> Iterator[bytes]:
    """Yield a .json file, which is an object for exactly one Doc and otherwise an array."""
    records = [doc_to_json(doc) for doc in docs]
    yield json_line(records[0] if len(records) == 1 else records)


def write_jsonl(docs: Iterable[Doc]) -> Iterator[bytes]:
    """Yield a line of JSON for each Doc."""
    return (json_line(doc_to_json(doc)) for doc in docs)


def doc_to_json(doc: Doc) -> Json:
    """Return a Doc as a JSON object, in which offsets count the characters of its text.

    The object is marked with the oldest format version that can hold it.
    """
    record = {**DEFAULTS, "text": doc.text}
    if has_sentences(doc):
        record["sentences"] = [extent_to_json(span) for span in doc.sents]
    for name, form in _forms().items():
        if LAYERS[name].get(doc) is not None:
            record[name] = form.write(doc)
    meta = dict(record.pop("meta", {}))
    record |= {"id": meta.pop("id", None)} | ({"meta": meta} if meta else {})
    holding = (number for number, fields in enumerate(EARLIER_FIELDS, 1) if record.keys() <= fields)
    version = VERSIONS.current if SENSES.get(doc) else next(holding, VERSIONS.current)
    return record | {"version": version}


def doc_from_json(record: object, nlp: Language) -> Doc:
    """Build a Doc from a JSON object, with `nlp`'s tokens.

    An object that is not in our format needs only a "text". It gives a Doc without annotations,
    whose metadata holds the other fields.
    Raises RstError if a field is missing or has a wrong value.
    """
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise RstError('expected an object with a "text" string.')
    if record.get("format") != FORMAT:
        if any(map(_has_extents, (record.get("edus"), record.get("tree")))):
            raise RstError(f'it has "edus" or a "tree", but not "format": "{FORMAT}".')
        meta = {name: value for name, value in record.items() if name != "text"}
        record = VERSIONS.stamped({"text": record["text"], "meta": meta})
    try:
        # A value that cannot be encoded is refused now, or saving the Doc would fail later.
        json.dumps(record, ensure_ascii=False).encode()
        return _build_doc(VERSIONS.upgraded(record), nlp)
    except UnicodeError:
        raise RstError("a string holds half of a surrogate pair, such as \\ud83d.") from None
    except RstError:
        raise
    except (KeyError, TypeError, AttributeError, OverflowError, ValueError) as error:
        raise RstError(f"a field is missing or has a wrong value ({error}).") from None


def has_sentences(doc: Doc) -> bool:
    """Tell whether a Doc has sentence boundaries.

    A Doc of one token has none, although spaCy takes that token for a sentence.
    """
    return len(doc) > 1 and doc.has_annotation("SENT_START")


def json_line(content: object) -> bytes:
    """Return a value as one line of JSON.

    Three characters are escaped although JSON allows them, because some tools break lines there.
    """
    escapes = {ord(char): json.dumps(char)[1:-1] for char in "\x85\u2028\u2029"}
    try:
        text = json.dumps(content, ensure_ascii=False, allow_nan=False)
    except ValueError:  # JSON has no NaN or Infinity
        return json_line(json.loads(json.dumps(content), parse_constant=lambda _: None))
    return (text.translate(escapes) + "\n").encode()


def _has_extents(field: object) -> bool:
    return isinstance(field, list) and any(isinstance(x, dict) and "start" in x for x in field)


def _forms() -> dict[str, JsonForm]:
    fields = (layer for layer in LAYERS.values() if "json" in layer.formats and layer is not SENSES)
    return {layer.name: layer.json_form() for layer in fields}


def _build_doc(record: Json, nlp: Language) -> Doc:
    record = _others_to_meta(record, {*DEFAULTS, *_forms()})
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

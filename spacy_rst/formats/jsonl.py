""".json and .jsonl, our own format. A tree is a flat list, so that any parser can load it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import get_meta, read_field, write_fields
from ..errors import RstError
from ..tree.node import Node, join, leaves
from ..words import check_paragraphs, mark_paragraphs
from .inventory import Inventory, merged
from .segments import tokenized
from .source import Source

FORMAT = "spacy-rst"
VERSION = 1
LAYERS = ("sentences", "edus", "connectives")
FIELDS = {"format", "version", "id", "text", *LAYERS, "tree", "meta", "paragraphs", "relations"}

Json = dict[str, Any]


def read_json(source: Source) -> list[Doc]:
    content = _loaded(source.text(), source)
    records = enumerate(content if isinstance(content, list) else [content], 1)
    return [_doc_at(f"document {number}", record, source) for number, record in records]


def read_jsonl(source: Source) -> list[Doc]:
    return [_doc_at(place, _loaded(line, source, place), source) for place, line in source.lines()]


def write_json(docs: Iterable[Doc]) -> Iterator[bytes]:
    records = [doc_to_json(doc) for doc in docs]
    yield _dumped(records[0] if len(records) == 1 else records)


def write_jsonl(docs: Iterable[Doc]) -> Iterator[bytes]:
    return (_dumped(doc_to_json(doc)) for doc in docs)


def doc_to_json(doc: Doc) -> Json:
    """Offsets count characters of the text. None stands for a layer that the Doc lacks."""
    meta = get_meta(doc)
    root = doc._.rst_tree
    has_connectives = read_field(doc, "connectives") is not None
    optional = {name: read_field(doc, name) for name in ("paragraphs", "relations")}
    return {
        "format": FORMAT,
        "version": VERSION,
        "id": meta.pop("id", None),
        "text": doc.text,
        "sentences": [_extent(span) for span in doc.sents] if has_sentences(doc) else None,
        "edus": [{**_extent(span), "text": span.text} for span in doc._.edus],
        "connectives": [{**_extent(span), "text": span.text} for span in doc._.connectives]
        if has_connectives
        else None,
        "tree": _tree_to_json(root) if root else None,
        **{name: value for name, value in {"meta": meta, **optional}.items() if value},
    }


def doc_from_json(record: object, nlp: Language) -> Doc:
    """Any other object with a "text" gives a bare Doc, whose meta holds the other fields."""
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise RstError('expected an object with a "text" string.')
    if record.get("format") != FORMAT:
        if "edus" in record or "tree" in record:
            raise RstError(f'it has "edus" or a "tree", but not "format": "{FORMAT}".')
        meta = {name: value for name, value in record.items() if name != "text"}
        record = {"text": record["text"], "meta": meta}
    elif record.get("version") != VERSION:
        raise RstError(
            f"it has format version {record.get('version')!r}, and this spacy-rst reads version "
            f"{VERSION}. Upgrade spacy-rst."
        )
    try:
        srsly.msgpack_dumps(record)  # what fails here would fail whoever saves the Doc
        return _annotated(record, nlp)
    except UnicodeError:
        raise RstError("a string holds half of a surrogate pair, such as \\ud83d.") from None
    except RstError:
        raise
    except (KeyError, TypeError, AttributeError, OverflowError, ValueError) as error:
        raise RstError(f"a field is missing or has a wrong value ({error}).") from None


def has_sentences(doc: Doc) -> bool:
    """spaCy takes the only token of a Doc for a sentence, even if nobody marked it."""
    return len(doc) > 1 and doc.has_annotation("SENT_START")


def _annotated(record: Json, nlp: Language) -> Doc:
    text = record["text"]
    sentences, edus, connectives = (_extents(record, layer) for layer in LAYERS)
    edges = [edge for extent in edus + connectives for edge in extent]
    doc = tokenized(text, nlp, edges, [start for start, _ in sentences])
    doc._.edus = [doc.char_span(*extent, alignment_mode="expand") for extent in edus]
    if record.get("connectives") is not None:
        doc._.connectives = [doc.char_span(*at, alignment_mode="expand") for at in connectives]
    if record.get("tree"):
        by_extent = dict(zip(sorted(edus), doc._.edus, strict=True))  # the Doc has sorted them
        doc._.rst_tree = _tree_from_json(record["tree"], [by_extent[extent] for extent in edus])
    if relations := record.get("relations"):
        write_fields(doc, relations=_inventory(relations))
    check_paragraphs(paragraphs := record.get("paragraphs") or "auto")
    mark_paragraphs(doc, paragraphs)
    named = {} if record.get("id") is None else {"id": record["id"]}
    added = {name: value for name, value in record.items() if name not in FIELDS}
    write_fields(doc, meta={**(record.get("meta") or {}), **added, **named} or None)
    return doc


def _inventory(relations: Inventory) -> Inventory:
    for names in (relations["satellite"], relations["multinuclear"]):
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise RstError('"relations" must hold two lists of names.')
    return merged([relations])


def _extent(span: Span) -> Json:
    return {"start": span.start_char, "end": span.end_char}


def _extents(record: Json, layer: str) -> list[tuple[int, int]]:
    text, extents = record["text"], []
    for index, item in enumerate(record.get(layer) or ()):
        start, end = item["start"], item["end"]
        if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
            raise RstError(
                f"{layer}[{index}] runs from {start!r} to {end!r}. "
                "Offsets must be integers within the text."
            )
        if item.get("text", text[start:end]) != text[start:end]:
            raise RstError(f"the text of {layer}[{index}] is not the text at its offsets.")
        extents.append((start, end))
    return extents


def _tree_to_json(root: Node) -> list[Json]:
    nodes = list(root.walk())
    parents = {id(child): index for index, node in enumerate(nodes) for child in node.children}
    edus = {id(leaf): index for index, leaf in enumerate(leaves(root))}
    return [
        {
            "parent": parents.get(id(node)),
            **_extent(node.span),
            "edu": edus.get(id(node)),
            "role": node.role,
            "relation": node.relation,
            "score": node.score,
        }
        for node in nodes
    ]


def _tree_from_json(items: list[Json], edus: list[Span]) -> Node:
    children: list[list[Node]] = [[] for _ in items]
    for index, item in reversed(list(enumerate(items))):
        parent, edu, score = item["parent"], item.get("edu"), item.get("score")
        if parent not in (range(index) if index else [None]):
            raise RstError(f"the parent of tree[{index}] must be an earlier node, not {parent}.")
        labels = item["role"], item["relation"], score
        if children[index] and edu is None:
            node = join(sorted(children[index], key=lambda child: child.span.start), *labels)
        elif not children[index] and isinstance(edu, int) and 0 <= edu < len(edus):
            node = Node(edus[edu], (), *labels)
        else:
            raise RstError(f'tree[{index}] must have either children or the index of an "edu".')
        if index:
            children[parent].append(node)
    return node


def _loaded(text: str, source: Source, place: str | None = None) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"this is not JSON: {error.msg}, column {error.colno}."
        raise source.error(place or f"line {error.lineno}", cause) from None
    except (RecursionError, ValueError):
        raise source.error(place or "contents", "a value is too deep or too long.") from None


def _doc_at(place: str, record: object, source: Source) -> Doc:
    try:
        return doc_from_json(record, source.nlp)
    except RstError as error:
        raise source.error(place, str(error)) from None


def _dumped(content: object) -> bytes:
    """Some tools break lines at the three characters that are escaped here."""
    escapes = {ord(char): json.dumps(char)[1:-1] for char in "\x85\u2028\u2029"}
    return (json.dumps(content, ensure_ascii=False).translate(escapes) + "\n").encode()

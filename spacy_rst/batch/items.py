"""What travels between the reader, the workers and the writer."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..doc.annotations import get_meta, update_meta
from ..formats.jsonl import doc_from_json
from ..text.tokens import tokenize

BATCH_DOCUMENTS = 32
BATCH_CHARACTERS = 150_000
FIRST_BATCH_CHARACTERS = 5_000


@dataclass(frozen=True)
class Item:
    """One document of the input, or the problem that stands in its place."""

    place: str  # as messages name it
    id: str = ""
    kind: Literal["text", "json", "docbin"] = "text"
    content: bytes = b""
    doc: Doc | None = None  # in place of the content, for an item that stays in this process
    characters: int = 0
    is_annotated: bool = False  # it comes in a treebank format, ours included
    paragraphs: str = "auto"  # how its kind of file lays them out
    problem: str | None = None
    is_whole_file: bool = False
    input_bytes: int = 0  # its share of the input files, for the progress bar
    target: str = ""  # its file in an output folder
    title: str | None = None  # shown above a readable tree

    def to_doc(self, nlp: Language) -> Doc:
        if self.doc is not None:
            return self.doc
        if self.kind == "docbin":
            [doc] = DocBin().from_bytes(self.content).get_docs(nlp.vocab)
        elif self.kind == "json":
            doc = doc_from_json(json.loads(self.content), nlp)
        else:
            doc = tokenize(self.content.decode(), nlp)
        if get_meta(doc).get("id") is None:
            update_meta(doc, id=self.id)
        return doc

    def failed(self, cause: object) -> "Item":
        return replace(self, problem=f"{self.place}: {cause}", content=b"", characters=0)


class Result(NamedTuple):
    target: str = ""
    content: bytes = b""  # the document in the output format
    dropped: tuple[str, ...] = ()  # what the input held and the output does not
    problem: str | None = None
    kept: tuple[str, ...] = ()  # the input's own labels, which the model left as they were
    warnings: tuple[str, ...] = ()  # raised in a worker, for the command to show


Batch = list[Item]
Finished = tuple[Batch, list[Result]]


def in_batches(items: Iterable[Item]) -> Iterator[Batch]:
    """The cuts depend on the input alone, so every run of a job makes the same ones.

    Batches start small and grow, so that a short job too is spread evenly over its workers.
    """
    batch: Batch = []
    done = size = 0
    for item in items:
        batch.append(item)
        size += item.characters
        enough = min(BATCH_CHARACTERS, max(FIRST_BATCH_CHARACTERS, done // 16))
        if size >= enough or len(batch) == BATCH_DOCUMENTS:
            yield batch
            batch, done, size = [], done + size, 0
    if batch:
        yield batch

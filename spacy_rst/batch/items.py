"""The items and results that pass between the reader, the workers and the writer."""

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
    """One input document in a form that can be sent to a worker, or the reason why it was not read.

    place: where it comes from, as messages name it, such as "corpus.jsonl, line 3".
    id: the id that the document gets if it has none.
    kind: how `content` is encoded: as UTF-8 text, as a JSON record, or as a DocBin of one Doc.
    doc: the document itself, in place of `content`, for an item that stays in this process.
    characters: the length of its text.
    is_annotated: whether it comes in a treebank format, our own JSON included.
    paragraphs: the `paragraphs` setting that suits its kind of file, or None for a document whose
        own structure gives its blocks, whatever the user's setting.
    problem: the error message, if it cannot be parsed.
    is_whole_file: whether it is its file's only document, and is named after the file.
    input_bytes: its share of the input's size, for the progress bar.
    target: the path of its file within an output folder.
    title: the heading above its tree, in the readable format.
    """

    place: str
    id: str = ""
    kind: Literal["text", "json", "docbin"] = "text"
    content: bytes = b""
    doc: Doc | None = None
    characters: int = 0
    is_annotated: bool = False
    paragraphs: str | None = "auto"
    problem: str | None = None
    is_whole_file: bool = False
    input_bytes: int = 0
    target: str = ""
    title: str | None = None

    def to_doc(self, nlp: Language) -> Doc:
        """Return the document as a Doc with an id. Only the tokenizer of `nlp` is run."""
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

    def without_comments(self) -> "Item":
        """Return a copy of a plain text or record that has whitespace for Markdown's comments."""
        from ..text.markdown import without_comments

        if self.kind == "text":
            return replace(self, content=without_comments(self.content.decode()).encode())
        record = json.loads(self.content)
        record["text"] = without_comments(record["text"])
        return replace(self, content=json.dumps(record).encode())

    def failed(self, cause: object) -> "Item":
        """Return a copy without content, whose problem names the item's place and this cause."""
        return replace(self, problem=f"{self.place}: {cause}", content=b"", characters=0)


class Result(NamedTuple):
    """What became of one item. The journal stores the fields by position.

    target: the path of its file within an output folder.
    content: the document in the output format.
    dropped: the annotations that the input held and the output does not.
    problem: the error message, if it failed.
    kept: the input's annotations that the model left as they were, such as "EDUs".
    warnings: the warnings that its batch raised in a worker, for the command to show.
    """

    target: str = ""
    content: bytes = b""
    dropped: tuple[str, ...] = ()
    problem: str | None = None
    kept: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


Batch = list[Item]
Finished = tuple[Batch, list[Result]]


def in_batches(items: Iterable[Item]) -> Iterator[Batch]:
    """Group the items, in order, into batches with a bounded number of documents and characters.

    The cuts depend on the input alone, so every run of a job makes the same ones. Batches start
    small and grow, so that a short job too is spread evenly over its workers.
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

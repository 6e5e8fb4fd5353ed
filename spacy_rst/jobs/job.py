"""A worker's part: from a batch of items to their bytes in the output format."""

import os
import threading
from dataclasses import dataclass

import torch
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import CONNECTIVES, EDUS, RELATIONS, TREE, UNREAD
from ..errors import RstError
from ..formats.table import FORMATS
from ..rendering.terminal import draw_tree
from ..rendering.text import printable
from ..words import mark_paragraphs
from .items import Batch, Item, Result
from .models import Model, bounded_vocabulary, pipeline_of
from .reading import TOO_LONG

READABLE = "tree"  # the format for people

# A Dask worker may have several threads, and a pipeline serves one at a time.
_pipeline_in_use = threading.Lock()


@dataclass(frozen=True)
class Job:
    model: Model
    format: str
    paragraphs: str = "auto"

    def prepare(self) -> Language:
        """Every worker uses one thread: more would compete, and could change a rounding."""
        os.environ["TOKENIZERS_PARALLELISM"] = "false"
        torch.set_num_threads(1)
        return pipeline_of(self.model)

    def run(self, batch: Batch) -> list[Result]:
        """A result for each item. An empty batch only loads the model."""
        sound = [item for item in batch if not item.problem]
        results: list[Result] = []
        if sound or not batch:
            with _pipeline_in_use:
                nlp = self.prepare()
                with bounded_vocabulary(nlp):
                    results = self._isolating_failures(sound, nlp)
        parsed = iter(results)
        return [Result(problem=item.problem) if item.problem else next(parsed) for item in batch]

    def _isolating_failures(self, items: Batch, nlp: Language) -> list[Result]:
        try:
            return self._parse(items, nlp)
        except Exception as error:  # a user's own component may raise anything
            if len(items) > 1:
                return [self._isolating_failures([item], nlp)[0] for item in items]
            cause = error if isinstance(error, RstError) else f"{type(error).__name__}: {error}"
            return [Result(problem=items[0].failed(cause).problem)]

    def _parse(self, items: Batch, nlp: Language) -> list[Result]:
        docs = [self._doc(item, nlp) for item in items]
        dropped = [
            () if self.format == READABLE else FORMATS[self.format].dropped(doc) for doc in docs
        ]
        return [
            Result(item.target, self._serialized(doc, item.title), tuple(lost))
            for item, doc, lost in zip(items, nlp.pipe(docs), dropped, strict=True)
        ]

    def _doc(self, item: Item, nlp: Language) -> Doc:
        if item.characters > nlp.max_length:
            raise RstError(TOO_LONG.format(nlp.max_length))
        doc = item.to_doc(nlp)
        TREE.set(doc, None)
        RELATIONS.set(doc, None)
        mark_paragraphs(doc, self.paragraphs)
        return doc

    def _serialized(self, doc: Doc, title: str | None) -> bytes:
        is_annotated = EDUS.get(doc) or CONNECTIVES.get(doc) is not None
        if not is_annotated and doc.text.strip():
            raise RstError(f"{self.model.name} found no EDUs. Name a discourse model.")
        UNREAD.set(doc, None)  # it has been reported
        if self.format != READABLE:
            return b"".join(FORMATS[self.format].serialize([doc]))
        lines = f"{tree}\n" if (tree := draw_tree(doc)) else ""
        return (lines if title is None else f"# {printable(title)}\n{lines}\n").encode()

"""A worker's part: from a batch of items to their bytes in the output format."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import torch
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import CONNECTIVES, EDUS, RELATIONS, TREE, UNREAD
from ..blocks import mark_paragraphs
from ..errors import RstError
from ..formats.table import FORMATS
from ..rendering.terminal import draw_tree
from ..rendering.text import printable
from .items import Batch, Item, Result
from .models import Model, bounded_vocabulary, pipeline_of
from .reading import TOO_LONG

T = TypeVar("T")
READABLE = "tree"  # the format for people

# A Dask worker may have several threads, and a pipeline serves one at a time.
_pipeline_in_use = threading.Lock()


@dataclass(frozen=True)
class Job:
    model: Model
    format: str = READABLE
    paragraphs: str | None = None  # by default, as each item has them

    def prepare(self) -> Language:
        """Every worker uses one thread: more would compete, and could change a rounding."""
        os.environ["TOKENIZERS_PARALLELISM"] = "false"
        torch.set_num_threads(1)
        return pipeline_of(self.model)

    def run(self, batch: Batch) -> list[Result]:
        """A result for each item. An empty batch only loads the model."""
        sound = [item for item in batch if not item.problem]
        found: list[Result | str] = []
        if sound or not batch:
            with _pipeline_in_use:
                nlp = self.prepare()
                with bounded_vocabulary(nlp):
                    found = _isolating_failures(partial(self._results, nlp=nlp), sound)
        parsed = iter(found)
        results = (item.problem or next(parsed) for item in batch)
        return [Result(problem=result) if isinstance(result, str) else result for result in results]

    def parsed(self, item: Item) -> Doc | str:
        """The item's Doc, or else its problem."""
        nlp = self.prepare()
        return _isolating_failures(lambda _: self._parse([self._doc(item, nlp)], nlp), [item])[0]

    def _results(self, items: Batch, nlp: Language) -> list[Result]:
        docs = [self._doc(item, nlp) for item in items]
        dropped = [
            () if self.format == READABLE else FORMATS[self.format].dropped(doc) for doc in docs
        ]
        return [
            Result(item.target, self._serialized(doc, item.title), tuple(lost))
            for item, doc, lost in zip(items, self._parse(docs, nlp), dropped, strict=True)
        ]

    def _parse(self, docs: list[Doc], nlp: Language) -> list[Doc]:
        docs = list(nlp.pipe(docs))
        for doc in docs:
            if not EDUS.get(doc) and CONNECTIVES.get(doc) is None and doc.text.strip():
                raise RstError(f"{self.model.name} found no EDUs. Name a discourse model.")
        return docs

    def _doc(self, item: Item, nlp: Language) -> Doc:
        if item.characters > nlp.max_length:
            raise RstError(TOO_LONG.format(nlp.max_length))
        doc = item.to_doc(nlp)
        TREE.set(doc, None)
        RELATIONS.set(doc, None)
        mark_paragraphs(doc, self.paragraphs or item.paragraphs)
        return doc

    def _serialized(self, doc: Doc, title: str | None) -> bytes:
        UNREAD.set(doc, None)  # it has been reported
        if self.format != READABLE:
            return b"".join(FORMATS[self.format].serialize([doc]))
        lines = f"{tree}\n" if (tree := draw_tree(doc)) else ""
        return (lines if title is None else f"# {printable(title)}\n{lines}\n").encode()


def _isolating_failures(work: Callable[[Batch], list[T]], items: Batch) -> list[T | str]:
    """A problem stands in the place of each item that fails."""
    try:
        return [*work(items)]
    except Exception as error:  # a user's own component may raise anything
        if len(items) > 1:
            return [_isolating_failures(work, [item])[0] for item in items]
        cause = error if isinstance(error, RstError) else f"{type(error).__name__}: {error}"
        return [f"{items[0].place}: {cause}"]

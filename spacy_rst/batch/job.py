"""A worker's part: from a batch of items to their bytes in the output format."""

import os
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc

from ..doc.annotations import CONNECTIVES, EDUS, RELATIONS, TREE, UNREAD
from ..doc.blocks import BLOCKS, PARAGRAPHS, mark_paragraphs
from ..doc.internal_layers import KEEP_TREE
from ..doc.record import LAYERS, Layer
from ..doc.words import write_sentence_starts
from ..errors import RstError
from ..formats.jsonl import has_sentences
from ..formats.table import OUTPUT_FORMATS
from ..rendering.terminal import draw_tree
from ..text.display import printable
from ..text.english import require_english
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
    keep_tree: bool = False
    overwrite: bool = False
    english_only: bool = False  # the user did not choose the model, so a foreign text fails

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

        def parse(items: Batch) -> list[Doc]:
            self._clear(doc := self._doc(item, nlp))
            return self._parse([doc], nlp)

        return _isolating_failures(parse, [item])[0]

    def _results(self, items: Batch, nlp: Language) -> list[Result]:
        with warnings.catch_warnings(record=True) as raised:
            docs = [self._doc(item, nlp) for item in items]
            blanks = [self._blank_result(doc) for doc in docs]
            contents = list(map(self._serialized, self._parse(docs, nlp), items))
        told = tuple(dict.fromkeys(str(warning.message) for warning in raised))
        return [
            blank._replace(target=item.target, content=content, warnings=told)
            for item, blank, content in zip(items, blanks, contents, strict=True)
        ]

    def _blank_result(self, doc: Doc) -> Result:
        """Clears the Doc for the model, and notes what becomes of all that the input held."""
        dropped = self._clear(doc)
        if self.format != READABLE:
            dropped += OUTPUT_FORMATS[self.format].dropped(doc)
        labels = {
            "sentences": has_sentences(doc),
            "EDUs": EDUS.get(doc),
            "connectives": CONNECTIVES.get(doc) is not None,
        }
        kept = () if self.keep_tree or self.overwrite else tuple(filter(labels.get, labels))
        return Result(dropped=tuple(dropped), kept=kept)

    def _clear(self, doc: Doc) -> list[str]:
        """Removes what the model is to predict. Gives the titles of the layers that stood on it."""
        if self.keep_tree:
            KEEP_TREE.set(doc, True)
            return []
        replaced: list[Layer[Any]] = [TREE, RELATIONS]
        if self.overwrite:
            replaced += [EDUS, CONNECTIVES]
            if len(doc) and not doc.has_annotation("DEP"):  # a syntax tree fixes its sentence
                write_sentence_starts(doc, numpy.zeros(len(doc)))
        others = [layer for layer in LAYERS.values() if layer not in replaced and layer.get(doc)]
        for layer in replaced:
            layer.set(doc, None)
        return [layer.title for layer in others if layer.title and layer.get(doc) is None]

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
        if self.english_only:
            require_english(doc.text)
        if self.paragraphs and PARAGRAPHS.get(doc) not in (None, self.paragraphs):
            PARAGRAPHS.set(doc, None)  # the option wins over what a JSON record says
            BLOCKS.set(doc, None)
        mark_paragraphs(doc, self.paragraphs or item.paragraphs)
        return doc

    def _serialized(self, doc: Doc, item: Item) -> bytes:
        UNREAD.set(doc, None)  # it has been reported
        if self.format != READABLE:
            return b"".join(OUTPUT_FORMATS[self.format].serialize([doc]))
        lines = f"{tree}\n" if (tree := draw_tree(doc)) else ""
        return (lines if item.title is None else f"# {printable(item.title)}\n{lines}\n").encode()


def _isolating_failures(work: Callable[[Batch], list[T]], items: Batch) -> list[T | str]:
    """A problem stands in the place of each item that fails."""
    try:
        return [*work(items)]
    except Exception as error:  # a user's own component may raise anything
        if len(items) > 1:
            return [_isolating_failures(work, [item])[0] for item in items]
        cause = error if isinstance(error, RstError) else f"{type(error).__name__}: {error}"
        return [f"{items[0].place}: {cause}"]

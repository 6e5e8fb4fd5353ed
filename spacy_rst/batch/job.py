"""What a worker does: it parses a batch of items, and serialises them in the output format."""

import os
import threading
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc

from ..doc.annotations import CONNECTIVES, EDUS, RELATIONS, SENSES, TREE, UNREAD
from ..doc.blocks import BLOCKS, PARAGRAPHS, mark_paragraphs
from ..doc.internal_layers import KEEP_TREE
from ..doc.record import LAYERS, Layer
from ..doc.words import write_sentence_starts
from ..errors import RstError
from ..formats.jsonl import has_sentences
from ..formats.table import OUTPUT_FORMATS
from ..formats.treebanks.annotated import kept_as_signals
from ..rendering.terminal import draw_tree
from ..text.display import printable
from ..text.english import require_english
from .items import Batch, Item, Result
from .models import Model, bounded_vocabulary, load_pipeline
from .partial_trees import finding_markers, undoing_doubts
from .reading import TOO_LONG

T = TypeVar("T")
READABLE = "tree"  # the name of the format that draws a tree as indented text

# A Dask worker may have several threads, and a pipeline serves one at a time.
_pipeline_in_use = threading.Lock()


@dataclass(frozen=True)
class Job:
    """The model and settings of a run. It is small, and is sent to a worker with each batch.

    format: the name of a file format, or READABLE.
    paragraphs: what ends a paragraph. With None, each item's own setting holds.
    keep_tree: whether to keep the input's subtrees and build only the rest.
    overwrite: whether to replace the input's sentences, EDUs and connectives.
    min_score: the score under which a node is left unattached.
    english_only: whether a foreign text is an error, as when the user has chosen no model.
    """

    model: Model
    format: str = READABLE
    paragraphs: str | None = None
    keep_tree: bool = False
    overwrite: bool = False
    min_score: float = 0
    english_only: bool = False

    def prepare(self) -> Language:
        """Limit this process to one thread, and return the pipeline, which is loaded only once.

        More threads would compete with other workers, and could change how a sum is rounded.
        """
        os.environ["TOKENIZERS_PARALLELISM"] = "false"
        torch.set_num_threads(1)
        return load_pipeline(self.model)

    def run(self, batch: Batch) -> list[Result]:
        """Parse a batch, and return a result for each item. An empty batch only loads the model.

        A document that fails gets a result with a problem. A model that fails to load raises its
        error.
        """
        readable = [item for item in batch if not item.problem]
        outcomes: list[Result | str] = []
        if readable or not batch:
            with _pipeline_in_use, bounded_vocabulary(nlp := self.prepare()):
                outcomes = _isolating_failures(partial(self._results, nlp=nlp), readable)
        parsed = iter(outcomes)
        results = (item.problem or next(parsed) for item in batch)
        return [
            Result(item.target, problem=result) if isinstance(result, str) else result
            for item, result in zip(batch, results, strict=True)
        ]

    def parse_one(self, item: Item) -> Doc | str:
        """Parse one item, and return its Doc or else its error message."""
        nlp = self.prepare()

        def parse(items: Batch) -> list[Doc]:
            self._clear(doc := self._doc(item, nlp))
            return self._parse([doc], nlp)

        return _isolating_failures(parse, [item])[0]

    def _results(self, items: Batch, nlp: Language) -> list[Result]:
        with warnings.catch_warnings(record=True) as raised:
            docs = [self._doc(item, nlp) for item in items]
            reports = [self._clear_and_report(doc) for doc in docs]
            contents = list(map(self._serialized, self._parse(docs, nlp), items))
        messages = tuple(dict.fromkeys(str(warning.message) for warning in raised))
        return [
            report._replace(target=item.target, content=content, warnings=messages)
            for item, report, content in zip(items, reports, contents, strict=True)
        ]

    def _clear_and_report(self, doc: Doc) -> Result:
        """Clear the Doc for the model, and return a Result with only `dropped` and `kept` set."""
        dropped = self._clear(doc)
        if self.format != READABLE:
            format = OUTPUT_FORMATS[self.format]
            # The Doc may lack a tree as yet, whose signals will hold the connectives.
            held = CONNECTIVES.title if format.also_keeps is kept_as_signals else None
            dropped += [name for name in format.dropped(doc) if name != held]
        labels = {
            "sentences": has_sentences(doc),
            "EDUs": EDUS.get(doc),
            "connectives": CONNECTIVES.get(doc) is not None,
        }
        kept = () if self.keep_tree or self.overwrite else tuple(filter(labels.get, labels))
        return Result(dropped=tuple(dropped), kept=kept)

    def _clear(self, doc: Doc) -> list[str]:
        """Remove from the Doc what the model is to predict.

        Returns the titles of other layers that were lost because they depend on it, such as
        signals.
        """
        if self.keep_tree:
            KEEP_TREE.set(doc, True)
            return []
        replaced: list[Layer[Any]] = [TREE, RELATIONS]
        if self.overwrite:
            replaced += [EDUS, CONNECTIVES, SENSES]
            if len(doc) and not doc.has_annotation("DEP"):  # a parse fixes the sentences
                write_sentence_starts(doc, numpy.zeros(len(doc)))
        others = [layer for layer in LAYERS.values() if layer not in replaced and layer.get(doc)]
        for layer in replaced:
            layer.set(doc, None)
        return [layer.title for layer in others if layer.title and layer.get(doc) is None]

    def _parse(self, docs: list[Doc], nlp: Language) -> list[Doc]:
        with ExitStack() as stack:
            for doc in docs:
                if self.keep_tree:
                    stack.enter_context(finding_markers(doc))
                if self.min_score:
                    stack.enter_context(undoing_doubts(doc, self.min_score))
            docs = list(nlp.pipe(docs))
        for doc in docs:
            if not EDUS.get(doc) and CONNECTIVES.get(doc) is None and doc.text.strip():
                raise RstError(f"{self.model.name} found no EDUs. Name a discourse model.")
        return docs

    def _doc(self, item: Item, nlp: Language) -> Doc:
        """Return the item's Doc with its paragraphs marked. Refuse a long or a foreign text."""
        if item.characters > nlp.max_length:
            raise RstError(TOO_LONG.format(nlp.max_length))
        if self.paragraphs == "markdown" and item.paragraphs == "auto" and not item.is_annotated:
            item = item.without_comments()
        doc = item.to_doc(nlp)
        if self.english_only:
            require_english(doc.text)
        if item.paragraphs is None:
            return doc
        if self.paragraphs and PARAGRAPHS.get(doc) not in (None, self.paragraphs):
            PARAGRAPHS.set(doc, None)  # the option wins over what a JSON record says
            BLOCKS.set(doc, None)
        mark_paragraphs(doc, self.paragraphs or item.paragraphs)
        return doc

    def _serialized(self, doc: Doc, item: Item) -> bytes:
        UNREAD.set(doc, None)  # the result's `dropped` has reported it
        if self.format != READABLE:
            return b"".join(OUTPUT_FORMATS[self.format].serialize([doc]))
        lines = f"{tree}\n" if (tree := draw_tree(doc)) else ""
        return (lines if item.title is None else f"# {printable(item.title)}\n{lines}\n").encode()


def _isolating_failures(work: Callable[[Batch], list[T]], items: Batch) -> list[T | str]:
    """Return `work(items)`, with an error message in the place of each item that fails.

    If the batch fails, its items are tried one by one, so that a bad document costs only itself.
    """
    try:
        return [*work(items)]
    except Exception as error:  # a user's own component may raise anything
        if len(items) > 1:
            return [_isolating_failures(work, [item])[0] for item in items]
        cause = error if isinstance(error, RstError) else f"{type(error).__name__}: {error}"
        return [f"{items[0].place}: {cause}"]

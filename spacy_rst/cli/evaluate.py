"""`spacy-rst evaluate`: score predicted trees, or a model, against gold trees."""

import json
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from spacy.language import Language
from spacy.tokens import Doc

import spacy_rst

from ..annotations import EDUS, TREE, get_meta
from ..errors import RstError
from ..formats.files import check_encoding, list_files, read
from ..formats.segments import tokenized
from ..formats.table import has_format
from ..jobs.failures import Failures, read_each, report
from ..words import PARAGRAPHS
from .scoreboard import Scoreboard, check_same_text, tables


@dataclass(eq=False)
class Document:
    doc: Doc
    place: str
    keys: list[tuple[str, str]]  # what it is paired by, the most telling first


def evaluate(
    gold: Annotated[Path, typer.Argument(help="A file or folder of gold trees.")],
    predicted: Annotated[
        str, typer.Argument(help="A file or folder of trees, or a model's name or folder.")
    ],
    gold_edus: Annotated[
        bool, typer.Option("--gold-edus", help="Give the model the gold EDUs, not just the text.")
    ] = False,
    classes: Annotated[
        str, typer.Option(help="How relations form classes: auto, prefix or rstdt.")
    ] = "auto",
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    encoding: Annotated[
        str | None, typer.Option(help="The files' encoding, if not UTF-8 or declared in them.")
    ] = None,
) -> None:
    """Score predicted trees, or a model, against gold trees."""
    check_encoding(encoding)
    board, failures, other_failures = Scoreboard(classes), Failures(), Failures()
    golds = _documents(gold, list_files(gold), encoding, failures)
    path = Path(predicted)
    if _is_model(predicted):
        predict = partial(_parsed, spacy_rst.load(predicted), gold_edus)
        predictions = None
    elif gold_edus:
        raise RstError(f"--gold-edus needs a model, and {predicted} is none.")
    else:
        predictions = Predictions(_documents(path, list_files(path), encoding, other_failures))
        predict = partial(predictions.take, any_name=gold.is_file() and path.is_file())
    for document in golds:
        try:
            board.add(predict(document), document.doc)
        except RstError as problem:
            failures.add(f"{document.place}: {problem}")
    if predictions and (unused := predictions.unused()):
        report(f"Predictions not scored: {len(unused)}, such as {unused[0]}.", kind="Warning")
    if not board.documents:
        raise RstError("No document could be scored.")
    scores = board.to_json(skipped=failures.count)
    print(json.dumps(scores, indent=2) if as_json else tables(scores))
    failures.exit_if_any()
    other_failures.exit_if_any()


class Predictions:
    """Pairs each predicted document with one gold document at most."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._documents = list(documents)
        self._taken: dict[Document, str] = {}
        self._by_key = defaultdict(list)
        for document in self._documents:
            for key in document.keys:
                self._by_key[key].append(document)

    def take(self, gold: Document, *, any_name: bool) -> Doc:
        found = next((self._by_key[key] for key in gold.keys if key in self._by_key), [])
        if not found and any_name and len(self._documents) == 1 and len(gold.keys) > 1:
            found = self._documents
        if not found:
            raise RstError("there is no prediction with its file name or id.")
        if len(found) > 1:
            raise RstError(f"both {found[0].place} and {found[1].place} match it. Remove one.")
        # Before it is taken: it may belong to a namesake in another subfolder.
        check_same_text(found[0].doc, gold.doc)
        if found[0] in self._taken:
            raise RstError(f"it repeats the name of {self._taken[found[0]]}. Remove one.")
        self._taken[found[0]] = gold.place
        if gold.doc._.rst_tree and not TREE.get(found[0].doc):
            report(f"{found[0].place} has no tree, so it misses every node.", kind="Warning")
        return found[0].doc

    def unused(self) -> list[str]:
        return [document.place for document in self._documents if document not in self._taken]


def _documents(
    root: Path, files: list[Path], encoding: str | None, failures: Failures
) -> Iterator[Document]:
    for file, docs in read_each(files, partial(read, encoding=encoding), failures):
        name = file.stem if file == root else str(file.relative_to(root).with_suffix(""))
        for doc in docs:
            identifier = str(get_meta(doc)["id"])
            if len(docs) == 1:
                yield Document(doc, str(file), [("file", name), ("id", identifier)])
            else:
                yield Document(doc, f"{file}, document {identifier}", [("id", identifier)])


def _is_model(name: str) -> bool:
    """A name that is no path is taken for a model's."""
    if (path := Path(name)).exists():
        return (path / "config.cfg").is_file()
    return name == path.name and not has_format(path)


def _parsed(nlp: Language, gold_edus: bool, gold: Document) -> Doc:
    """The model sees the text and its layout, and nothing else of the gold but perhaps EDUs."""
    edges = list(EDUS.get(gold.doc) or ()) if gold_edus else []
    doc = tokenized(gold.doc.text, nlp, edges)
    EDUS.set(doc, edges or None)
    PARAGRAPHS.copy(gold.doc, doc)
    doc = nlp(doc)
    if edges and list(EDUS.get(doc) or ()) != edges:
        raise RstError("the model replaced the gold EDUs. Turn off its `overwrite` setting.")
    if doc.text.strip() and not EDUS.get(doc):
        raise RstError("the model found no EDUs. It needs an edu_segmenter or an rst_parser.")
    if TREE.get(gold.doc) and not TREE.get(doc):
        warnings.warn("The model builds no tree, so it misses every node.", stacklevel=1)
    return doc

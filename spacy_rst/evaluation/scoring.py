"""Score Docs in memory, as `spacy-rst evaluate` scores files."""

import os
import warnings
from collections.abc import Iterable
from itertools import repeat

from spacy.language import Language
from spacy.tokens import Doc

import spacy_rst

from ..doc.annotations import get_meta
from ..doc.record import Json
from ..errors import RstError
from ..formats.files import checked_docs, read
from .alignment import Alignment, align
from .classes import Classes
from .pairing import ModelPredictions, check_annotated, is_model, missing_layers
from .scoreboard import Scoreboard

Documents = Doc | Iterable[Doc] | str | os.PathLike[str]


def evaluate(
    gold: Documents, predicted: Documents | Language, *, classes: str | os.PathLike[str] = "auto"
) -> Json:
    """Score predictions against gold annotations, and return what `evaluate --json` prints.

    Documents are paired by id if both sides have the same distinct ids, and otherwise by position.

    gold: a Doc, several Docs, or a file or folder to read.
    predicted: the same; or a pipeline, or a model's name or folder, to run on the gold texts.
    classes: "auto", "prefix", "rstdt", or a file with a relation and its class on each line.
    Raises RstError if there is no document, if the sides differ in their number of documents or in
    a text, or if a gold document has no annotations.
    """
    chosen, golds, board = Classes(str(classes)), _docs(gold), Scoreboard()
    if not golds:
        raise RstError("There is no gold document to score against.")
    if isinstance(predicted, str | os.PathLike) and is_model(os.fspath(predicted)):
        predicted = spacy_rst.load(predicted)
    others: Iterable[Doc | Language] = (
        repeat(predicted) if isinstance(predicted, Language) else _in_order(_docs(predicted), golds)
    )
    for number, (doc, other) in enumerate(zip(golds, others, strict=False), 1):
        try:
            board.update(Scoreboard.of(_aligned(doc, other)))
        except RstError as problem:
            name = "" if _id(doc) is None else f" (id {_id(doc)})"
            raise RstError(f"Document {number}{name}: {problem}") from None
    return board.to_json(*chosen.rule_for(board.trees), skipped=0)


def _docs(side: Documents) -> list[Doc]:
    return read(side) if isinstance(side, str | os.PathLike) else list(checked_docs(side))


def _in_order(predicted: list[Doc], gold: list[Doc]) -> list[Doc]:
    """Return each gold Doc's prediction. Raises RstError if there are more or fewer of those."""
    ids, by_id = list(map(_id, gold)), {_id(doc): doc for doc in predicted}
    if len(predicted) != len(gold):
        unpaired = sorted(name for name in by_id.keys() ^ set(ids) if name is not None)
        first = f"document {min(len(gold), len(predicted)) + 1}"
        if unpaired and None not in (*ids, *by_id):
            first = f"the id {unpaired[0]}"
        raise RstError(
            f"There are {len(gold)} gold documents and {len(predicted)} predicted ones: only one "
            f"side has {first}."
        )
    by_name = None not in by_id and len(by_id) == len(gold) and by_id.keys() == set(ids)
    return [by_id[name] for name in ids] if by_name else predicted


def _id(doc: Doc) -> str | None:
    name = get_meta(doc).get("id")
    return None if name is None else str(name)


def _aligned(gold: Doc, predicted: Doc | Language) -> Alignment:
    check_annotated(gold)
    if isinstance(predicted, Language):
        return ModelPredictions(predicted, gold_edus=False).align_with_doc(gold)
    alignment = align(gold, predicted, typos=False)
    for layer in missing_layers(predicted, gold):
        warnings.warn(f"A predicted Doc has no {layer}.", stacklevel=3)
    return alignment

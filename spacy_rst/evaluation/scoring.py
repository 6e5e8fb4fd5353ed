"""Score Docs in memory, as `spacy-rst evaluate` scores files."""

import os
import warnings
from collections.abc import Iterable, Mapping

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
from .score_report import evaluation_report
from .scoreboard import Scoreboard

Documents = Doc | Iterable[Doc] | str | os.PathLike[str]


def evaluate(
    gold: Documents,
    predicted: Documents | Language,
    *,
    baseline: Documents | Language | None = None,
    classes: str | os.PathLike[str] = "auto",
) -> Json:
    """Score predictions against gold annotations, and return what `evaluate --json` prints.

    Documents are paired by id if both sides have the same distinct ids, and otherwise by position.

    gold: a Doc, several Docs, or a file or folder to read.
    predicted: the same; or a pipeline, or a model's name or folder, to run on the gold texts.
    baseline: a second system, given as `predicted` is, for a paired test of the difference. Where
        documents have distinct ids, either system may then lack some, which are skipped.
    classes: "auto", "prefix", "rstdt", "disrpt", or a file with a relation and its class on each
        line.
    Raises RstError if there is no document, if the sides differ in their number of documents or in
    a text, or if a gold document has no annotations.
    """
    chosen, golds = Classes(str(classes)), _docs(gold)
    if not golds:
        raise RstError("There is no gold document to score against.")
    systems = [predicted] if baseline is None else [predicted, baseline]
    sides = [_counterparts(system, golds, may_lack=baseline is not None) for system in systems]
    shared = [index for index in sides[0] if index in sides[-1]]
    if not shared:
        raise RstError("The two systems have no document in common, so nothing was compared.")
    boards = [[_board(index, golds[index], side[index]) for index in shared] for side in sides]
    others = None if baseline is None else boards[1]
    return evaluation_report(boards[0], others, chosen, skipped=len(golds) - len(shared))


def _counterparts(
    system: Documents | Language, gold: list[Doc], *, may_lack: bool
) -> Mapping[int, Doc | Language]:
    """Return the prediction or the pipeline for each gold Doc's index.

    may_lack: whether predictions that have distinct ids may cover only some of the gold Docs.
    """
    if isinstance(system, str | os.PathLike) and is_model(os.fspath(system)):
        system = spacy_rst.load(system)
    if isinstance(system, Language):
        return dict.fromkeys(range(len(gold)), system)
    predicted = _docs(system)
    if may_lack:
        indices, docs = _indices_by_id(gold), _indices_by_id(predicted)
        if found := {
            index: predicted[docs[name]] for name, index in indices.items() if name in docs
        }:
            return found
    return dict(enumerate(_in_order(predicted, gold)))


def _indices_by_id(docs: list[Doc]) -> dict[str, int]:
    """Return each Doc's index by its id, or nothing unless each has an id of its own."""
    indices = {name: index for index, name in enumerate(map(_id, docs)) if name is not None}
    return indices if len(indices) == len(docs) else {}


def _board(index: int, gold: Doc, predicted: Doc | Language) -> Scoreboard:
    try:
        return Scoreboard.of(_aligned(gold, predicted))
    except RstError as problem:
        name = "" if _id(gold) is None else f" (id {_id(gold)})"
        raise RstError(f"Document {index + 1}{name}: {problem}") from None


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
        warnings.warn(f"A predicted Doc has no {layer}.", stacklevel=1)
    return alignment

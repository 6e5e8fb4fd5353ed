"""Checks that a stack can learn from its training documents, and divides them into folds."""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray

from ...errors import RstError
from .features import Documents
from .protocols import GoldLabels


def is_masked(texts: Sequence[str]) -> bool:
    """Tell whether most words are underscores, as in the public copy of a licensed corpus."""
    return 2 * sum(not text.strip("_") for text in texts) > len(texts)


def masked_error(what: object) -> RstError:
    """Return the error for masked text. `what` names the file or the documents."""
    return RstError(
        f"The text of {what} is masked with underscores, as licensed corpora are published. "
        "Restore the words from your licensed copy, with the script that comes with the corpus."
    )


def assign_folds(
    docs: Documents, labels: GoldLabels, folds: int, kind: str
) -> NDArray[numpy.int64]:
    """Return each document's fold, of shape (documents,).

    Copies of one text, such as two parses of it, share a fold, so no member is tested on a text
    that it was trained on.

    kind: what the labels mark, such as "EDU", for the error messages.
    Raises RstError if a document is masked, if there are fewer texts than folds, or if fewer than
    two folds have a positive label.
    """
    if masked := sum(is_masked(doc.texts) for doc in docs):
        raise masked_error(f"{masked} of the {len(docs)} training documents")
    numbers: dict[str, int] = {}
    texts = [numbers.setdefault("".join(doc.texts), len(numbers)) for doc in docs]
    if len(numbers) < folds:
        raise RstError(
            f"A stack with {folds} folds needs at least {folds} different training documents, "
            f"and there are {len(numbers)}. Split long documents, or lower `folds`."
        )
    assigned = numpy.array(texts) % folds
    labelled = {fold for fold, gold in zip(assigned, labels, strict=True) if gold[1:].any()}
    if not labelled:
        raise RstError(
            f"The training data has no positive label: no {kind} starts anywhere after a "
            f"document's first word. Train on a corpus that marks each {kind}."
        )
    if len(labelled) == 1:
        raise RstError(
            f"Every {kind} label falls in one of the {folds} folds, so the members that are "
            "tested on it have nothing to learn from. Label more documents."
        )
    return assigned

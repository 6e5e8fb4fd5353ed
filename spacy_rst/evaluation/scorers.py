"""The components' scorers, for `spacy evaluate` and the training log.

Positions count non-space characters, so the two Docs may be tokenised differently. An example whose
reference lacks the annotation is skipped, and a score is None if there is no gold at all.
"""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc, Span
from spacy.training import Example

from ..doc.annotations import CONNECTIVES, get_connectives, get_edus, get_tree, second_level
from .parseval import MEASURES, VARIANTS, Tally, TreeScores, non_space_extent

Scores = dict[str, float | None]
Items = Callable[[Doc], set[Any] | None]  # what to score in a Doc; None if it lacks the annotation


def score_sentences(examples: Iterable[Example], **_: Any) -> Scores:
    """Score sentence starts, as "sentence_p", "sentence_r" and "sentence_f"."""

    def starts(doc: Doc) -> set[int] | None:
        return _starts(doc, doc.sents) if doc.has_annotation("SENT_START") else None

    return _score(examples, "sentence", starts)


def score_edus(examples: Iterable[Example], **_: Any) -> Scores:
    """Score EDU starts, as "edu_p", "edu_r" and "edu_f"."""
    return _score(examples, "edu", lambda doc: _starts(doc, get_edus(doc)) or None)


def score_connectives(examples: Iterable[Example], **_: Any) -> Scores:
    """Score whole connectives, as "connective_p", "connective_r" and "connective_f".

    "sense_accuracy" is the share that have the right second-level sense, of the connectives that
    were rightly found and have a gold sense.
    """
    examples = list(examples)

    def extents(doc: Doc) -> set[tuple[int, int]] | None:
        if CONNECTIVES.get(doc) is None:
            return None
        return set(map(non_space_extent(doc), get_connectives(doc)))

    return _score(examples, "connective", extents) | {"sense_accuracy": _sense_accuracy(examples)}


def score_trees(examples: Iterable[Example], **_: Any) -> Scores:
    """Score trees by F1, under keys such as "parseval_span" and "rst_parseval_full_class"."""
    scores = TreeScores()
    for example in examples:
        if (gold := get_tree(example.reference)) is not None:
            scores.add(get_tree(example.predicted), gold)
    tallies = {f"{v}_{m}": scores.tally(v, m) for v in VARIANTS for m in MEASURES}
    return {name: tally.f1 if tally.gold else None for name, tally in tallies.items()}


def _sense_accuracy(examples: Iterable[Example]) -> float | None:
    def senses(doc: Doc) -> dict[tuple[int, int], str]:
        extent = non_space_extent(doc)
        return {extent(span): second_level(span.label_) for span in get_connectives(doc)}

    marks = []
    for example in examples:
        found, gold = senses(example.predicted), senses(example.reference)
        marks += [found[at] == sense for at, sense in gold.items() if sense and at in found]
    return sum(marks) / len(marks) if marks else None


def _starts(doc: Doc, spans: Iterable[Span]) -> set[int]:
    return {start for start, end in map(non_space_extent(doc), spans) if start < end}


def _score(examples: Iterable[Example], name: str, items: Items) -> Scores:
    tally = Tally()
    for example in examples:
        if (gold := items(example.reference)) is not None:
            tally.add(items(example.predicted) or set(), gold)
    figures = {"p": tally.precision, "r": tally.recall, "f": tally.f1}
    return {f"{name}_{key}": figure if tally.gold else None for key, figure in figures.items()}

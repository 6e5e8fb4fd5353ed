"""Scoring a trained pipeline on a corpus."""

from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import dot_to_object, resolve_dot_names


def scores_on(nlp: Language, corpus: Path) -> dict[str, float]:
    scores = nlp.evaluate(dev_examples(nlp, corpus))
    return {name: figure for name, figure in scores.items() if isinstance(figure, float)}


def dev_examples(nlp: Language, corpus: Path) -> Iterable[Example]:
    config = nlp.config.interpolate()
    reader = config["training"]["dev_corpus"]
    # A config saved by version 0.1.0 does not refer to `paths.dev`.
    dot_to_object(config, reader)["path"] = str(corpus)
    (examples,) = resolve_dot_names(config, [reader])
    return examples(nlp)

"""Score a trained pipeline on a corpus of `.spacy` files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import dot_to_object, resolve_dot_names


def scores_on(nlp: Language, corpus: Path) -> dict[str, float]:
    """Return a pipeline's scores on a corpus, as `figures_of` leaves them."""
    return figures_of(nlp.evaluate(dev_examples(nlp, corpus)))


def figures_of(scores: dict[str, Any]) -> dict[str, float]:
    """Return the scores that are numbers, without those that are tables or undefined."""
    return {name: figure for name, figure in scores.items() if isinstance(figure, float)}


def dev_examples(nlp: Language, corpus: Path) -> Iterable[Example]:
    """Read a corpus with the pipeline's dev reader, so that its input is as it was in training."""
    config = nlp.config.interpolate()
    reader = config["training"]["dev_corpus"]
    # Set the reader's path itself: a config saved by version 0.1.0 does not refer to `paths.dev`.
    dot_to_object(config, reader)["path"] = str(corpus)
    (examples,) = resolve_dot_names(config, [reader])
    return examples(nlp)

"""Score a trained pipeline on a `.spacy` file, given the same input as on dev in its training."""

from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import dot_to_object, resolve_dot_names

from ..pipeline.loading import locate, use_gpu


def score(model: str, corpus: Path, gpu_id: int = -1) -> None:
    use_gpu(gpu_id)
    for name, figure in scores_on(spacy.load(locate(model)), corpus).items():
        print(f"{name:28}{100 * figure:5.1f}")


def scores_on(nlp: Language, corpus: Path) -> dict[str, float]:
    scores, names = nlp.evaluate(dev_examples(nlp, corpus)), nlp.config["training"]["score_weights"]
    return {name: scores[name] for name in names if isinstance(scores.get(name), float)}


def dev_examples(nlp: Language, corpus: Path) -> Iterable[Example]:
    config = nlp.config.interpolate()
    reader = config["training"]["dev_corpus"]
    # A config saved by version 0.1.0 does not refer to `paths.dev`.
    dot_to_object(config, reader)["path"] = str(corpus)
    (examples,) = resolve_dot_names(config, [reader])
    return examples(nlp)

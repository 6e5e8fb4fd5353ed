"""Score a trained pipeline on a `.spacy` file, given the same input as on dev in its training."""

import json
from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import dot_to_object, resolve_dot_names

from ..formats.output import write_whole
from ..pipeline.loading import locate, use_gpu


def score(model: str, corpus: Path, gpu_id: int = -1, output: Path | None = None) -> None:
    use_gpu(gpu_id)
    nlp = spacy.load(locate(model))
    scores = scores_on(nlp, corpus)
    for name in nlp.config["training"]["score_weights"]:
        if name in scores:
            print(f"{name:28}{100 * scores[name]:5.1f}")
    if output:
        write_whole(output, json.dumps(scores, indent=2).encode())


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

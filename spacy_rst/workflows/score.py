"""Score a trained pipeline on a `.spacy` file, given the same input as on dev in its training."""

from pathlib import Path

import spacy
from spacy.util import dot_to_object, resolve_dot_names

from ..pipeline.loading import locate, use_gpu


def score(model: str, corpus: Path, gpu_id: int = -1) -> None:
    use_gpu(gpu_id)
    nlp = spacy.load(locate(model))
    config = nlp.config.interpolate()
    reader = config["training"]["dev_corpus"]
    # A config saved by version 0.1.0 does not refer to `paths.dev`.
    dot_to_object(config, reader)["path"] = str(corpus)
    (examples,) = resolve_dot_names(config, [reader])
    scores = nlp.evaluate(examples(nlp))
    for name in config["training"]["score_weights"]:
        if isinstance(scores.get(name), float):
            print(f"{name:28}{100 * scores[name]:5.1f}")

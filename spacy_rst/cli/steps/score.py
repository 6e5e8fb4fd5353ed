"""Score a trained pipeline on a `.spacy` file, given the same input as on dev in its training."""

from pathlib import Path

import spacy
from spacy.util import resolve_dot_names

from ...pipeline.loading import locate, use_gpu
from ..reporting import run_step


def score(model: str, corpus: Path, gpu_id: int = -1) -> None:
    use_gpu(gpu_id)
    nlp = spacy.load(locate(model), config={"paths.dev": str(corpus)})
    config = nlp.config.interpolate()
    (examples,) = resolve_dot_names(config, [config["training"]["dev_corpus"]])
    scores = nlp.evaluate(examples(nlp))
    for name in config["training"]["score_weights"]:
        if isinstance(scores.get(name), float):
            print(f"{name:28}{100 * scores[name]:5.1f}")


if __name__ == "__main__":
    run_step(score)

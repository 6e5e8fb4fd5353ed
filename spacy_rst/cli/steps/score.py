"""The step that scores a trained pipeline on a corpus."""

import json
from pathlib import Path
from typing import Annotated

import spacy
import srsly
import typer

from ...evaluation.pipelines import scores_on
from ...formats.output import write_whole
from ...pipeline.loading import locate, use_gpu
from . import run_step


def score(
    model: str,
    corpus: Path,
    gpu_id: int = -1,
    output: Path | None = None,
    record: Annotated[bool, typer.Option(help="Store the scores in the model's meta.")] = False,
) -> None:
    """Score MODEL on the .spacy corpus CORPUS, and with --output write all scores as JSON.

    The model gets the same kind of input as on dev in its training, such as gold EDUs.
    """
    use_gpu(gpu_id)
    nlp = spacy.load(locate(model))
    scores = scores_on(nlp, corpus)
    for name in dict.fromkeys([*nlp.config["training"]["score_weights"], "sense_accuracy"]):
        if name in scores:
            print(f"{name:28}{100 * scores[name]:5.1f}")
    if record:
        meta = locate(model) / "meta.json"
        figures = {name: round(figure, 4) for name, figure in scores.items() if name != "speed"}
        srsly.write_json(meta, srsly.read_json(meta) | {"performance": figures})
    if output:
        write_whole(output, json.dumps(scores, indent=2).encode())


if __name__ == "__main__":
    run_step(score)

"""Calibrate a stored pipeline's scores, as after averaging. Its weights are not written again."""

from pathlib import Path

import spacy
import srsly

from ...evaluation.pipelines import dev_examples
from ...pipeline.parser import RstParser
from ...training import calibration
from . import run_step


def calibrate(model: Path, dev: Path) -> None:
    nlp = spacy.load(model)
    calibration.calibrate(nlp, dev_examples(nlp, dev))
    for name, component in nlp.pipeline:
        if isinstance(component, RstParser):
            srsly.write_json(model / name / "cfg", component.cfg)


if __name__ == "__main__":
    run_step(calibrate)

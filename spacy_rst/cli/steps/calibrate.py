"""The step that calibrates a stored pipeline's node scores, as is needed after averaging."""

from pathlib import Path

import spacy
import srsly

from ...evaluation.pipelines import dev_examples
from ...pipeline.component import trainable
from ...pipeline.parser import RstParser
from ...training import calibration
from . import run_step


def calibrate(model: Path, dev: Path) -> None:
    """Calibrate the node scores of the pipeline MODEL on the .spacy corpus DEV, in place.

    Only the parser's settings are written again, and not its weights.
    """
    nlp = spacy.load(model)
    calibration.calibrate(nlp, dev_examples(nlp, dev))
    for name, parser in trainable(nlp, RstParser).items():
        srsly.write_json(model / name / "cfg", parser.cfg)


if __name__ == "__main__":
    run_step(calibrate)

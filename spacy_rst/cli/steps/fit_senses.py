"""The step that gives a stored pipeline's connectives their senses."""

from pathlib import Path

import spacy

from ...errors import RstError
from ...formats.files import read
from ...formats.output import write_whole
from ...pipeline.component import trainable
from ...pipeline.tagger import Tagger
from ...training import senses
from . import run_step


def fit_senses(model: Path, corpus: Path) -> None:
    """Fit the senses of the pipeline MODEL on the training documents in CORPUS, in place.

    Only the connective tagger is written again. It finds the same connectives as before.
    """
    nlp = spacy.load(model)
    taggers = {name: t for name, t in trainable(nlp, Tagger).items() if t.can_learn_senses}
    if not taggers:
        raise RstError(f"{model} has no connective_tagger with a network of its own.")
    docs = read(corpus, nlp=nlp)
    for name, tagger in taggers.items():
        senses.fit_senses(nlp, tagger, docs)
        write_whole(model / name / "model", tagger.model.to_bytes())


if __name__ == "__main__":
    run_step(fit_senses)

"""The mean of several fine-tunings of one pretrained pipeline (Wortsman et al. 2022)."""

from collections.abc import Sequence

import torch
from spacy.language import Language

from ..errors import RstError
from ..ml.shim import pipeline_shims


def average_into(first: Language, others: Sequence[Language]) -> None:
    pipelines = [first, *others]
    shims = [pipeline_shims(nlp) for nlp in pipelines]
    outlines = [
        (nlp.pipe_labels, [shim.cfg for shim in own])
        for nlp, own in zip(pipelines, shims, strict=True)
    ]
    if any(outline != outlines[0] for outline in outlines):
        raise RstError("Only pipelines that were fine-tuned from one model can be averaged.")
    for alike in zip(*shims, strict=True):
        states = [shim.network.state_dict() for shim in alike]
        mean = {name: torch.stack([state[name] for state in states]).mean(0) for name in states[0]}
        alike[0].network.load_state_dict(mean)

"""Averaging the weights of fine-tunings of one model: a "model soup" (Wortsman et al. 2022)."""

from collections.abc import Sequence

import torch
from spacy.language import Language

from ..errors import RstError
from ..ml.shim import pipeline_shims


def average_into(first: Language, others: Sequence[Language]) -> None:
    """Replace each weight of `first` by its mean over `first` and the `others`.

    Raises RstError if the pipelines differ in their labels or their networks' settings.
    """
    pipelines = [first, *others]
    shapes = [(nlp.pipe_labels, [shim.cfg for shim in pipeline_shims(nlp)]) for nlp in pipelines]
    if any(shape != shapes[0] for shape in shapes):
        raise RstError("Only pipelines that were fine-tuned from one model can be averaged.")
    for shims in zip(*map(pipeline_shims, pipelines), strict=True):
        states = [shim.network.state_dict() for shim in shims]
        mean = {name: _mean([state[name] for state in states]) for name in states[0]}
        shims[0].network.load_state_dict(mean)


def _mean(weights: list[torch.Tensor]) -> torch.Tensor:
    """Return the mean. A frozen weight keeps its very bits, since an encoder is known by them."""
    is_frozen = all(torch.equal(weights[0], other) for other in weights[1:])
    return weights[0] if is_frozen else torch.stack(weights).mean(0)

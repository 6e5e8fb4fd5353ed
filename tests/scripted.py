"""A classifier whose logits a test writes itself."""

from types import SimpleNamespace

import numpy
import torch

from spacy_rst.ml.parser.classifier import Logits


class Scripted:
    """The same logits at every focus; or, with a `seed`, random ones that depend on the focus."""

    batch_size = 1

    def __init__(self, sizes, actions=(0, 0, 0, 0), relations=(0, 0, 0), seed=None):
        offsets = numpy.cumsum([0, *(size + 1 for size in sizes)])
        rows = numpy.arange(offsets[-1])  # each EDU is a sentence
        is_end = numpy.isin(rows, offsets - 1)
        self.layout = SimpleNamespace(
            sizes=sizes, offsets=offsets, starts=rows[:, None], is_end=is_end
        )
        self.calls = 0
        self.logits = torch.tensor([*actions, *relations], dtype=torch.float64, requires_grad=True)
        self.seed = seed

    def __call__(self, foci):
        self.calls += 1
        rows = self.logits.expand(len(foci), -1)
        if self.seed is not None:
            starts = self.layout.offsets[self.layout.offsets.searchsorted(foci[:, 0], "right") - 1]
            probabilities = [
                numpy.random.default_rng([self.seed, *f]) for f in foci - starts[:, None]
            ]
            rows = rows + torch.tensor(
                numpy.array([c.normal(size=rows.shape[1]) for c in probabilities])
            )
        return Logits(rows[None, :, :4], rows[None, :, 4:])

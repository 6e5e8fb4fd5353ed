"""Registers the corpus reader and the learning-rate schedule that a training config can name."""

from collections.abc import Iterator
from itertools import count

from spacy.util import registry

from .corpora.examples import create_corpus

registry.readers("spacy_rst.Corpus.v1", func=create_corpus)


@registry.schedules("spacy_rst.noam.v1")
def noam(peak_rate: float, warmup_steps: int) -> Iterator[float]:
    """Yield a learning rate for each step, as in Vaswani et al. (2017).

    It rises linearly to `peak_rate` over `warmup_steps`, and then falls with the inverse square
    root of the step.
    """
    for step in count(1):
        yield peak_rate * min(step / warmup_steps, (warmup_steps / step) ** 0.5)

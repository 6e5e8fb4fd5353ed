"""The corpus reader and the schedule that a training config can name."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from .corpora.examples import read_examples


@registry.readers("spacy_rst.Corpus.v1")
def create_corpus(
    path: Path | None,
    shuffle: bool = False,
    hide_paragraphs: float = 0.0,
    gold_edus: bool = False,
    hide_headings: float = 0.0,
    add_noise: float = 0.0,
    imitate: bool = False,
    lower_case: float = 0.0,
    vary: bool = True,
) -> Callable[[Language], Iterable[Example]]:
    """Streams `.spacy` files.

    hide_paragraphs: the share of examples whose paragraph breaks the pipeline does not see.
    gold_edus: preset the gold sentences and EDUs, to score the parser alone.
    hide_headings: the share of examples that lose the headings of their sections.
    add_noise: the share that get list markers, footnote numbers, abbreviations or tokenised quotes.
    imitate: the encoder also learns from a teacher's vectors, where the documents hold them.
    lower_case: the share of examples that the pipeline sees in lower case.
    vary: draw those shares anew in each epoch. If false, a document always looks the same.
    """
    return partial(
        read_examples,
        path=path,
        shuffle=shuffle,
        hide_paragraphs=hide_paragraphs,
        gold_edus=gold_edus,
        hide_headings=hide_headings,
        add_noise=add_noise,
        imitate=imitate,
        lower_case=lower_case,
        vary=vary,
    )


@registry.schedules("spacy_rst.noam.v1")
def noam(peak_rate: float, warmup_steps: int) -> Iterator[float]:
    """A linear rise, then a fall with the inverse square root (Vaswani et al. 2017)."""
    for step in count(1):
        yield peak_rate * min(step / warmup_steps, (warmup_steps / step) ** 0.5)

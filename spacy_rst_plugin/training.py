"""Registers the corpus reader and the learning-rate schedule that a training config can name."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry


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
    drop_punctuation: float = 0.0,
) -> Callable[[Language], Iterable[Example]]:
    """Return a reader that streams training examples from `.spacy` files, in constant memory.

    path: one file, or a folder of them.
    shuffle: read the documents in a new order in each epoch.
    hide_paragraphs: the share of examples whose paragraph breaks the pipeline does not see.
    gold_edus: preset the gold sentences and EDUs, to score the parser alone.
    hide_headings: the share of examples that lose the headings of their sections.
    add_noise: the share that get list markers, footnote numbers, abbreviations, tokenised quotes
        or sentences that start in lower case.
    imitate: distil a teacher's vectors into the encoder, where the documents hold them.
    lower_case: the share of examples that the pipeline sees in lower case.
    vary: draw those shares anew in each epoch. If false, a document always looks the same.
    drop_punctuation: the share that lose their final stops or all punctuation, and mostly their
        capitals too.
    """
    from spacy_rst.training.corpora.examples import Corpus

    corpus = Corpus(
        path,
        shuffle,
        hide_paragraphs,
        gold_edus,
        hide_headings,
        add_noise,
        imitate,
        lower_case,
        vary,
        drop_punctuation,
    )
    return corpus.__call__  # under [initialize], spaCy would turn a dataclass into a dict


@registry.schedules("spacy_rst.noam.v1")
def noam(peak_rate: float, warmup_steps: int) -> Iterator[float]:
    """Yield a learning rate for each step, as in Vaswani et al. (2017).

    It rises linearly to `peak_rate` over `warmup_steps`, and then falls with the inverse square
    root of the step.
    """
    for step in count(1):
        yield peak_rate * min(step / warmup_steps, (warmup_steps / step) ** 0.5)

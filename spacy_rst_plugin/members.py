"""The registered members of a stacked ensemble. Each is imported only when a config names it."""

from pathlib import Path
from typing import Any

from spacy.util import registry


@registry.misc("spacy_rst.LogisticMember.v1")
def logistic_member() -> Any:
    """Make a sentencer: logistic regression on the features of a window of words."""
    from spacy_rst.ml.gumdrop.members.logistic import LogisticMember

    return LogisticMember()


@registry.misc("spacy_rst.MLPMember.v1")
def mlp_member(*, windows: list[int] | None = None, epochs: int = 4) -> Any:
    """Make a sentencer: a multilayer perceptron over embeddings.

    windows: the odd window sizes, in words, that the dev data chooses among. By default, 5, 7 and
        9.
    """
    from spacy_rst.errors import RstError
    from spacy_rst.ml.gumdrop.members.mlp import MLPMember

    if any(window < 1 or window % 2 == 0 for window in windows or []):
        raise RstError(f"The MLP's windows must be odd numbers of words, not {windows}.")
    return MLPMember(windows=windows or [5, 7, 9], epochs=epochs)


@registry.misc("spacy_rst.ParagraphStartsMember.v1")
def paragraph_starts_member(*, text: str | None = None) -> Any:
    """Make a sentencer from the words that often start a paragraph.

    text: a file of raw text, one paragraph a line. Without it, the training sentences stand in.
    """
    from spacy_rst.ml.gumdrop.members.paragraph_starts import ParagraphStartsMember

    return ParagraphStartsMember(Path(text) if text else None)


@registry.misc("spacy_rst.PunktMember.v1")
def punkt_member() -> Any:
    """Make a sentencer from NLTK's Punkt, trained on the corpus's text."""
    from spacy_rst.ml.gumdrop.members.punkt import PunktMember

    return PunktMember()


@registry.misc("spacy_rst.UDPipeMember.v1")
def udpipe_member() -> Any:
    """Make a sentencer that repeats UDPipe's sentences. It needs an earlier `udpipe_tagger`."""
    from spacy_rst.ml.gumdrop.members.udpipe import UDPipeMember

    return UDPipeMember()


@registry.misc("spacy_rst.SubtreeMember.v1")
def subtree_member(*, rounds: int = 150) -> Any:
    """Make a segmenter: `rounds` of XGBoost on the dependency graph around each word."""
    from spacy_rst.ml.gumdrop.members.subtree import SubtreeMember

    return SubtreeMember(rounds=rounds)


@registry.misc("spacy_rst.CounterMember.v1")
def counter_member() -> Any:
    """Make a segmenter that estimates the number of EDUs in each sentence, by ridge regression."""
    from spacy_rst.ml.gumdrop.members.counter import CounterMember

    return CounterMember()


@registry.misc("spacy_rst.BiLSTMMember.v1")
def bilstm_member(*, width: int = 64, epochs: int = 10, best_paths: int | None = None) -> Any:
    """Make a segmenter or connective tagger: a BiLSTM-CRF with a character CNN.

    best_paths: if given, the probabilities come from this many best paths of each sentence.
    """
    from spacy_rst.ml.gumdrop.members.bilstm import BiLSTMMember

    return BiLSTMMember(width=width, epochs=epochs, best_paths=best_paths)


@registry.misc("spacy_rst.FrequencyMember.v1")
def frequency_member() -> Any:
    """Make a connective tagger from how often each run of words was a connective in training."""
    from spacy_rst.ml.gumdrop.members.frequency import FrequencyMember

    return FrequencyMember()

"""The registered scorers, which are the components' defaults."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry

Scorer = Callable[..., dict[str, Any]]


@registry.scorers("spacy_rst.sentence_scorer.v1")
def make_sentence_scorer() -> Scorer:
    """Return the scorer that gives `sentence_p`, `sentence_r` and `sentence_f`."""
    from spacy_rst.evaluation.scorers import score_sentences

    return score_sentences


@registry.scorers("spacy_rst.edu_scorer.v1")
def make_edu_scorer() -> Scorer:
    """Return the scorer that gives `edu_p`, `edu_r` and `edu_f`."""
    from spacy_rst.evaluation.scorers import score_edus

    return score_edus


@registry.scorers("spacy_rst.connective_scorer.v1")
def make_connective_scorer() -> Scorer:
    """Return the scorer that gives `connective_p`, `connective_r`, `connective_f` and
    `sense_accuracy`.
    """
    from spacy_rst.evaluation.scorers import score_connectives

    return score_connectives


@registry.scorers("spacy_rst.tree_scorer.v1")
def make_tree_scorer() -> Scorer:
    """Return the scorer that gives the Parseval scores, such as `parseval_full`."""
    from spacy_rst.evaluation.scorers import score_trees

    return score_trees

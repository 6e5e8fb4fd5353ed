"""The three stacks of Yu et al. (2019): for sentences, for EDUs and for connectives."""

from dataclasses import dataclass

from .features import window


@dataclass(frozen=True)
class StackRecipe:
    """What a stack labels, and what its metalearner sees beside the members' predictions.

    name: what a label marks, for messages.
    n_labels: the number of labels, with 0 included.
    features: the metalearner's features. Those that a training document lacks are left out.
    switches: binary features, under each of which the members are pooled with other weights.
    metalearners: the names of the default candidates.
    """

    name: str
    n_labels: int
    features: tuple[str, ...]
    switches: tuple[str, ...]
    metalearners: tuple[str, ...]


_SENTENCE_FEATURES = (
    *window(["word", "pos", "tag", "case", "length"], 1),
    *("genre", "position", "paragraph_start"),
)
_UNIT_FEATURES = (
    *window(["word", "pos", "tag", "case", "length", "dep", "head_distance", "clause"], 1),
    *("genre", "quoted", "bracketed", "paragraph_start", "udpipe_parsed"),
    *("sentence_start", "sentence_length", "sentence_position"),
)

SENTENCES = StackRecipe(
    "sentence",
    n_labels=2,
    features=_SENTENCE_FEATURES,
    switches=(),
    metalearners=("xgboost", "random_forest", "extra_trees", "gradient_boosting"),
)
EDUS = StackRecipe(
    "EDU",
    n_labels=2,
    features=_UNIT_FEATURES,
    switches=("sentence_start", "udpipe_parsed"),
    metalearners=("xgboost",),
)
CONNECTIVES = StackRecipe(
    "connective", n_labels=3, features=_UNIT_FEATURES, switches=(), metalearners=("random_forest",)
)
STACK_TASKS = {  # by the factory of the component
    "ensemble_sentencer": SENTENCES,
    "edu_segmenter": EDUS,
    "connective_tagger": CONNECTIVES,
}

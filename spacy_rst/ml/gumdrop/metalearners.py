"""The four metalearners of Yu et al. (2019), by name."""

from collections.abc import Callable

from ...errors import RstError
from .boosting import Booster
from .forests import BoostedForest, Forest
from .protocols import Metalearner

METALEARNERS: dict[str, Callable[[], Metalearner]] = {
    "xgboost": lambda: Booster(
        rounds=60,
        from_pooled=True,
        eta=0.05,
        max_depth=4,
        min_child_weight=3,
        colsample_bytree=0.5,
        reg_lambda=10,
    ),
    "random_forest": lambda: Forest(
        "RandomForestClassifier", n_estimators=60, min_samples_leaf=5, max_samples=0.5
    ),
    "extra_trees": lambda: Forest("ExtraTreesClassifier", n_estimators=60, min_samples_leaf=5),
    "gradient_boosting": lambda: BoostedForest(
        "GradientBoostingClassifier",
        n_estimators=60,
        min_samples_leaf=20,
        subsample=0.5,
        max_features="sqrt",
    ),
}


def checked_metalearner(name: str) -> str:
    """Return the name. Raises RstError unless it is a metalearner's."""
    if name not in METALEARNERS:
        raise RstError(f"Unknown metalearner {name!r}. Choose from: {', '.join(METALEARNERS)}.")
    return name


def make_metalearner(name: str) -> Metalearner:
    """Return a new, untrained metalearner.

    Raises RstError if the name is unknown, or if the metalearner's library is not installed.
    """
    return METALEARNERS[checked_metalearner(name)]()

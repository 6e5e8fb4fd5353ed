"""XGBoost, as a metalearner and as the classifier of the subtree member."""

from types import ModuleType
from typing import Any

import numpy

from ...errors import RstError
from .protocols import Floats, WordLabels, binary

MAX_BIN = 32


def _xgboost() -> ModuleType:
    """Import XGBoost, which only the `ensembles` extra installs."""
    try:
        import xgboost
    except ModuleNotFoundError as error:
        raise RstError(
            'The Subtree member and the metalearner "xgboost" need XGBoost. Run '
            '`pip install "spacy-rst[ensembles]"`, or train a stack with other `members` and '
            "`metalearners`."
        ) from error
    return xgboost


class Booster:
    """A `Metalearner` of boosted trees. Further settings are passed to XGBoost.

    rounds: the number of boosting rounds.
    from_pooled: start from the members' pooled log-probabilities, in the table's first columns, so
        that the trees only have to correct those.
    Raises RstError if XGBoost is not installed.
    """

    def __init__(self, *, rounds: int, from_pooled: bool, **settings: Any) -> None:
        self.rounds = rounds
        self.from_pooled = from_pooled
        self.settings = {"max_bin": MAX_BIN, "seed": 0, **settings}
        self.model = _xgboost().Booster()

    def fit(self, table: Floats, labels: WordLabels, n_labels: int) -> None:
        """Train on a table of shape (words, columns), with labels of shape (words,)."""
        objective: dict[str, Any] = {"objective": "multi:softprob", "num_class": n_labels}
        if n_labels == 2:
            objective = {"objective": "binary:logistic"}
        margin = self._margin(table, n_labels)
        data = _xgboost().QuantileDMatrix(table, labels, base_margin=margin, max_bin=MAX_BIN)
        self.model = _xgboost().train({**self.settings, **objective}, data, self.rounds)
        self.model.set_attr(n_labels=str(n_labels))

    def predict(self, table: Floats) -> Floats:
        """Return probabilities of shape (words, labels) for a table of shape (words, columns)."""
        n_labels = int(str(self.model.attr("n_labels")))
        scores = self.model.inplace_predict(table, base_margin=self._margin(table, n_labels))
        return binary(scores) if n_labels == 2 else scores

    def to_bytes(self) -> bytes:
        """Serialise the trees in XGBoost's binary JSON format."""
        return bytes(self.model.save_raw("ubj"))

    def from_bytes(self, data: bytes) -> None:
        """Restore the trees that `to_bytes` stored."""
        self.model = _xgboost().Booster(model_file=bytearray(data))

    def _margin(self, table: Floats, n_labels: int) -> Floats | None:
        """Return the scores to boost from: of shape (words,) for two labels, or (words, labels)."""
        if not self.from_pooled:
            return None
        pooled = numpy.ascontiguousarray(table[:, :n_labels])
        return pooled[:, 1] - pooled[:, 0] if n_labels == 2 else pooled

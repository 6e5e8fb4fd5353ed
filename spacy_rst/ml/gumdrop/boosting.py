"""XGBoost, as a metalearner and as the classifier of the subtree member."""

from typing import Any

import numpy
import xgboost

from .protocols import Floats, WordLabels, binary


class Booster:
    def __init__(self, *, rounds: int, from_pooled: bool, **settings: Any) -> None:
        """With `from_pooled` the trees correct the members' pooled answer, so they start well."""
        self.rounds = rounds
        self.from_pooled = from_pooled
        self.settings = {"max_bin": 32, "seed": 0, **settings}
        self.model = xgboost.Booster()

    def fit(self, table: Floats, labels: WordLabels, n_labels: int) -> None:
        objective: dict[str, Any] = {"objective": "multi:softprob", "num_class": n_labels}
        if n_labels == 2:
            objective = {"objective": "binary:logistic"}
        data = xgboost.QuantileDMatrix(
            table,
            labels,
            base_margin=self._margin(table, n_labels),
            max_bin=self.settings["max_bin"],
        )
        self.model = xgboost.train({**self.settings, **objective}, data, self.rounds)
        self.model.set_attr(n_labels=str(n_labels))

    def predict(self, table: Floats) -> Floats:
        n_labels = int(str(self.model.attr("n_labels")))
        scores = self.model.inplace_predict(table, base_margin=self._margin(table, n_labels))
        return binary(scores) if n_labels == 2 else scores

    def to_bytes(self) -> bytes:
        return bytes(self.model.save_raw("ubj"))

    def from_bytes(self, data: bytes) -> None:
        self.model = xgboost.Booster(model_file=bytearray(data))

    def _margin(self, table: Floats, n_labels: int) -> Floats | None:
        if not self.from_pooled:
            return None
        pooled = numpy.ascontiguousarray(table[:, :n_labels])
        return pooled[:, 1] - pooled[:, 0] if n_labels == 2 else pooled

"""The logistic regressions of the chunker and the summariser, whose weights are JSON files here.

A file maps each feature's name to its weight. The steps `fit_chunker` and `fit_summarizer` in
`spacy_rst.cli.steps` write these files.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import TypeVar

import numpy
from scipy.special import expit

Item = TypeVar("Item")


@cache
def read_weights(file_name: str, features: tuple[str, ...]) -> tuple[float, ...]:
    """Return the weights in one of this package's JSON files, in the order of `features`."""
    weights = json.loads(files(__package__).joinpath(file_name).read_text("utf-8"))
    return tuple(weights[name] for name in features)


def predict(rows: Mapping[Item, Sequence[float]], weights: Sequence[float]) -> dict[Item, float]:
    """Return each item's probability, given its feature values in the order of the weights."""
    logits = numpy.reshape(list(rows.values()), (-1, len(weights))) @ weights
    return dict(zip(rows, expit(logits).tolist(), strict=True))

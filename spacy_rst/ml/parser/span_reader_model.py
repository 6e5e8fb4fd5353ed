"""Wraps the paper's classifier as a thinc model, which has its own encoder and no listener."""

from collections.abc import Sequence
from functools import partial

from thinc.api import Model

from ...errors import RstError
from ..encoder.hugging_face import fetch_description, fetch_weights
from ..head import forward, shim_of
from ..shim import TorchShim
from .span_reader import SpanReaderNetwork


def span_reader(
    name: str | None,
    revision: str | None,
    *,
    random_weights: bool,
    hidden_width: int,
    layout_features: bool,
    span_lengths: Sequence[int],
) -> Model:
    """Return the model of `spacy_rst.PaperParser.v1`. It fetches its encoder when initialised.

    name, revision: a model on the Hugging Face hub, a folder, or None for no encoder.
    random_weights: use the encoder's architecture without its pretrained weights.
    Raises RstError if there is neither an encoder nor `layout_features`, or if `span_lengths` is
    not three positive numbers.
    """
    if not name and not layout_features:
        raise RstError("The parser has no input. Give it an encoder `name` or `layout_features`.")
    if len(span_lengths) != 3 or min(span_lengths) < 1:
        raise RstError(f"`span_lengths` takes three positive numbers, not {list(span_lengths)}.")
    build = partial(
        SpanReaderNetwork,
        hidden_width=hidden_width,
        layout_features=layout_features,
        span_lengths=span_lengths,
    )
    initialize = partial(_initialize, name, revision, random_weights)
    return Model(
        "span_reader", forward, init=initialize, dims={"nO": None}, shims=[TorchShim(build)]
    )


def _initialize(
    name: str | None, revision: str | None, random_weights: bool, model: Model, **_: object
) -> None:
    shim = shim_of(model)
    encoder = fetch_description(name, revision) if name else None
    shim.create(labels=model.get_dim("nO"), encoder=encoder)
    if name and not random_weights:
        shim.network.transformer.load_state_dict(fetch_weights(name, revision))

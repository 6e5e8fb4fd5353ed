"""Wraps the encoder as a thinc model for spacy-transformers' `transformer` component."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy
import torch
from spacy.tokens import Doc
from spacy_transformers.data_classes import ModelOutput, TransformerData, WordpieceBatch
from thinc.api import Model, Ragged, torch2xp
from thinc.types import Floats2d

from ...doc.blocks import check_paragraphs, mark_paragraphs
from ...doc.words import Words
from ...errors import RstError
from ..devices import to_torch
from .distillation import feature_distillation_gradient
from .shim import EncoderShim
from .updated_weights import Source

# While the encoder is frozen in training, this attribute of its model gives the vectors. Like any
# attribute that is not data, thinc leaves it out when it stores the model.
VECTOR_CACHE = "vector_cache"


@dataclass
class TokenVectors(TransformerData):
    """The value of `Doc._.trf_data`, with the windows already blended into one vector a token.

    encoder: the `EncoderShim.identity` of the encoder that made the vectors.
    """

    encoder: str = ""

    @classmethod
    def of(cls, rows: Any, encoder: str = "") -> "TokenVectors":
        """Wrap vectors or their gradients, of shape (tokens, width)."""
        tokens: Any = numpy.arange(len(rows), dtype="i")
        output = ModelOutput(last_hidden_state=rows[None])
        return cls(WordpieceBatch.empty(), output, Ragged(tokens, numpy.ones_like(tokens)), encoder)

    @property
    def rows(self) -> Floats2d:
        """The vectors, of shape (tokens, width)."""
        return self.model_output["last_hidden_state"][0]


@dataclass
class EncodedBatch:
    """The model's output, with as much of `FullTransformerBatch` as the component uses."""

    doc_data: list[TokenVectors]

    def unsplit_by_doc(self, gradients: list[list[Any]]) -> list[Floats2d]:
        """Return the listeners' summed gradients, of shape (tokens, width) for each Doc.

        gradients: for each Doc, a list that holds one array of shape (1, tokens, width).
        """
        return [tensors[0][0] for tensors in gradients]


def encoder(
    name: str, revision: str | None, *, layers: int | None, paragraphs: str, **settings: Any
) -> Model[list[Doc], EncodedBatch]:
    """Return the model of `spacy_rst.Encoder.v1`, whose registered function lists the settings.

    Raises RstError if `paragraphs`, `layers` or `tuned_layers` has a wrong value.
    """
    check_paragraphs(paragraphs)
    for setting, count in {"layers": layers, "tuned_layers": settings["tuned_layers"]}.items():
        if count is not None and count < 1:
            raise RstError(f"The encoder's `{setting}` must be null or at least 1, not {count}.")
    forward = partial(_forward, paragraphs=paragraphs)
    shim = EncoderShim(Source(name, revision, layers), **settings)
    return Model("rst_encoder", forward, init=_initialize, dims={"nO": None}, shims=[shim])


def _initialize(model: Any, X: object = None, Y: object = None) -> None:
    model.shims[0].start_from_pretrained()
    model.set_dim("nO", model.shims[0].network.width)


def _forward(
    model: Any, docs: list[Doc], is_train: bool, *, paragraphs: str
) -> tuple[EncodedBatch, Callable[[list[Floats2d]], list[Doc]]]:
    shim: EncoderShim = model.shims[0]
    for doc in docs:
        mark_paragraphs(doc, paragraphs)
    documents = [Words.of(doc) for doc in docs]
    with torch.set_grad_enabled(is_train):
        cache = model.attrs.get(VECTOR_CACHE)
        vectors = cache(documents) if cache else shim.encode(documents, is_train)

    def backprop(gradients: list[Floats2d]) -> list[Doc]:
        distillation = map(feature_distillation_gradient, documents, vectors)
        pairs = zip(gradients, distillation, strict=True)
        shim.backward(vectors, [to_torch(rows, shim.device) + extra for rows, extra in pairs])
        return docs

    arrays: list[Any] = [torch2xp(rows.detach()) for rows in vectors]
    return EncodedBatch([TokenVectors.of(rows, shim.identity) for rows in arrays]), backprop

"""The encoder as a model for spacy-transformers' `transformer` component."""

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

# While the encoder is frozen in training, this attribute of its model gives the vectors. Like any
# attribute that is not data, thinc leaves it out when it stores the model.
VECTOR_CACHE = "vector_cache"


@dataclass
class TokenVectors(TransformerData):
    """`Doc._.trf_data` with the windows already blended: one row a token."""

    encoder: str = ""

    @classmethod
    def of(cls, rows: Any, encoder: str = "") -> "TokenVectors":
        tokens: Any = numpy.arange(len(rows), dtype="i")
        output = ModelOutput(last_hidden_state=rows[None])
        return cls(WordpieceBatch.empty(), output, Ragged(tokens, numpy.ones_like(tokens)), encoder)

    @property
    def rows(self) -> Floats2d:
        return self.model_output["last_hidden_state"][0]


@dataclass
class EncodedBatch:
    """What the `transformer` component asks of its model's output."""

    doc_data: list[TokenVectors]

    def unsplit_by_doc(self, gradients: list[list[Any]]) -> list[Floats2d]:
        return [tensors[0][0] for tensors in gradients]


def encoder(
    name: str, revision: str | None, *, paragraphs: str, **settings: Any
) -> Model[list[Doc], EncodedBatch]:
    check_paragraphs(paragraphs)
    for setting in ("layers", "tuned_layers"):
        if (count := settings[setting]) is not None and count < 1:
            raise RstError(f"The encoder's `{setting}` must be null or at least 1, not {count}.")
    forward = partial(_forward, paragraphs=paragraphs)
    shim = EncoderShim(name, revision, **settings)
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
        own = map(feature_distillation_gradient, documents, vectors)
        pairs = zip(gradients, own, strict=True)
        shim.backward(vectors, [to_torch(rows, shim.device) + more for rows, more in pairs])
        return docs

    arrays: list[Any] = [torch2xp(rows.detach()) for rows in vectors]
    return EncodedBatch([TokenVectors.of(rows, shim.identity) for rows in arrays]), backprop

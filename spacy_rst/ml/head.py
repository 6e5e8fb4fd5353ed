"""A torch network on top of a `tok2vec` layer, as a thinc model."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp
from thinc.types import Floats2d
from torch import Tensor, nn

from .devices import to_torch
from .inventories import inventories_in
from .shim import TorchShim

Tok2Vec = Model[list[Doc], list[Floats2d]]


class HeadInput(Protocol):
    @property
    def doc(self) -> Doc: ...


def head(name: str, tok2vec: Tok2Vec, build: Callable[..., nn.Module]) -> Model:
    """The model returns `network(inputs, token_vectors)`, and its backprop takes a torch loss.

    Set the dimension "nO" before initialising: the network is `build(input_width=, labels=)`,
    and also gets `inventories=` if the sample names any.
    """
    return Model(
        name,
        forward,
        init=_initialize,
        dims={"nO": None},
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        shims=[TorchShim(build)],
    )


def shim_of(model: Model) -> TorchShim:
    shim = model.shims[0]
    assert isinstance(shim, TorchShim)
    return shim


def _initialize(model: Model, X: Sequence[HeadInput], Y: None = None) -> None:
    tok2vec = model.get_ref("tok2vec")
    docs = [item.doc for item in X]
    tok2vec.initialize(X=docs)
    known = tok2vec.has_dim("nO")
    width = tok2vec.get_dim("nO") if known else tok2vec.predict(docs[:1])[0].shape[1]
    several = {"inventories": names} if (names := inventories_in(docs)) else {}
    shim_of(model).create(input_width=width, labels=model.get_dim("nO"), **several)


def forward(
    model: Model, inputs: Sequence[HeadInput], is_train: bool
) -> tuple[Any, Callable[[Tensor], None]]:
    network = shim_of(model).network.train(is_train)
    arrays: list[Floats2d] = []
    backprop_tok2vec = None
    if model.has_ref("tok2vec"):
        arrays, backprop_tok2vec = model.get_ref("tok2vec")([item.doc for item in inputs], is_train)
    vectors = [to_torch(array, shim_of(model).device).requires_grad_(is_train) for array in arrays]
    with torch.set_grad_enabled(is_train):
        output = network(inputs, vectors)

    def backprop(loss: Tensor) -> None:
        if loss.requires_grad:
            loss.backward()
        if backprop_tok2vec:  # even with nothing to teach: a transformer waits for its listeners
            gradients = [torch.zeros_like(v) if v.grad is None else v.grad for v in vectors]
            backprop_tok2vec([torch2xp(gradient) for gradient in gradients])

    return output, backprop

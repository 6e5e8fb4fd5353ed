"""Wraps a torch network that reads a `tok2vec` layer's vectors as a thinc model."""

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
    """One document as a head reads it: `Words` for a tagger, or `Units` for the parser."""

    @property
    def doc(self) -> Doc:
        """The Doc that the `tok2vec` layer encodes."""


def head(name: str, tok2vec: Tok2Vec, build: Callable[..., nn.Module]) -> Model:
    """Return a thinc model that runs `tok2vec` and then a torch network.

    Set the dimension "nO" to the number of labels before you initialise the model.

    build: makes the network. It is called with `input_width` and `labels`, and also with
        `inventories` if the sample documents name any.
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
    """Return the shim that holds a head's torch network."""
    shim = model.shims[0]
    assert isinstance(shim, TorchShim)
    return shim


def architecture_of(model: Model) -> list[object]:
    """Describe a model that has no weights yet by its layers and settings, for comparison."""
    return [
        (
            layer.name,
            getattr(layer, "upstream_name", None),
            [
                getattr(shim.build, "keywords", {})
                for shim in layer.shims
                if isinstance(shim, TorchShim)
            ],
        )
        for layer in model.walk()
    ]


def _initialize(model: Model, X: Sequence[HeadInput], Y: None = None) -> None:
    tok2vec = model.get_ref("tok2vec")
    docs = [item.doc for item in X]
    tok2vec.initialize(X=docs)
    width = tok2vec.maybe_get_dim("nO") or tok2vec.predict(docs[:1])[0].shape[1]
    extra = {"inventories": names} if (names := inventories_in(docs)) else {}
    shim_of(model).create(input_width=width, labels=model.get_dim("nO"), **extra)


def forward(
    model: Model, inputs: Sequence[HeadInput], is_train: bool
) -> tuple[Any, Callable[[Tensor], None]]:
    """Run a head, as thinc's forward function.

    The network is called with the inputs and, for each, a tensor of shape (tokens, width). That
    list is empty if the model has no `tok2vec` layer.
    Returns the network's output, and a backprop callback that takes a scalar torch loss.
    """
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
        if backprop_tok2vec:  # even with no loss, as a transformer waits for all its listeners
            gradients = [torch.zeros_like(v) if v.grad is None else v.grad for v in vectors]
            backprop_tok2vec([torch2xp(gradient) for gradient in gradients])

    return output, backprop

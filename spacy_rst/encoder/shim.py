"""Holds the encoder network: fetches it, stores it, and picks how to run it."""

import uuid
from functools import partial
from typing import Any

from torch import Tensor

from ..neural.shim import TorchShim
from ..words import Words
from .hugging_face import fetch_description, fetch_weights
from .network import EncoderNetwork, Runner


class EncoderShim(TorchShim):
    """A compact encoder with low-rank updates stores those alone, and fetches the rest."""

    def __init__(
        self, name: str, revision: str | None, *, learn_rate_factor: float, **network_settings: Any
    ) -> None:
        super().__init__(partial(_build, **network_settings), learn_rate_factor=learn_rate_factor)
        self.name, self.revision = name, revision
        self.is_learning = False
        self._runner: Runner | None = None

    @property
    def identity(self) -> str:
        """Shared by an encoder and its fine-tuned descendants, and by nothing else."""
        return self.cfg["identity"]

    def start_from_pretrained(self) -> None:
        description = fetch_description(self.name, self.revision)
        weights = fetch_weights(self.name, self.revision)
        self.create(**description, identity=uuid.uuid4().hex)
        self.network.transformer.load_state_dict(weights, strict=False)

    def encode(self, documents: list[Words], is_train: bool) -> list[Tensor]:
        self.is_learning |= is_train
        return self.network.train(is_train)(documents)

    def _weights_to_store(self) -> dict[str, Tensor]:
        return self.network.transformer.state_dict()

    def _restore(self, settings: dict[str, Any], weights: dict[str, Tensor]) -> None:
        self.create(**settings)
        self.network.transformer.load_state_dict(weights)


def _build(*, identity: str, **settings: Any) -> EncoderNetwork:
    return EncoderNetwork(**settings)

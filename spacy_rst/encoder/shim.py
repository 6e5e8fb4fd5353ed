"""Holds the encoder network: fetches it, stores it, and picks how to run it."""

import hashlib
import os
import uuid
from collections.abc import Mapping
from functools import partial
from typing import Any

import torch
from thinc.api import Optimizer
from torch import Tensor

from ..errors import RstError
from ..neural.shim import TorchShim
from ..words import Words
from . import int8, tiles
from .bert import is_bert
from .centring import centred_weights
from .hugging_face import fetch_description, fetch_weights
from .low_rank import has_updates, merge_updates
from .network import EncoderNetwork, Runner


class EncoderShim(TorchShim):
    """A compact encoder with low-rank updates stores those alone, and fetches the rest."""

    def __init__(
        self,
        name: str,
        revision: str | None,
        *,
        learn_rate_factor: float,
        use_int8: bool,
        layers: int | None,
        **network_settings: Any,
    ) -> None:
        super().__init__(partial(_build, **network_settings), learn_rate_factor=learn_rate_factor)
        self.name, self.revision, self.layers = name, revision, layers
        self.use_int8 = use_int8
        # By process: a fork loses a runner's threads, and would hang in freeing it.
        self._runners: dict[int, Runner] = {}
        self._merged: tuple[str, dict[str, Tensor]] | None = None  # a fingerprint, and updates
        self._awaits_backward = False
        self._deferred: Optimizer | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_runners": {}}

    @property
    def identity(self) -> str:
        """Shared by an encoder and its fine-tuned descendants, and by nothing else."""
        return self.cfg["identity"]

    def create(self, **settings: Any) -> None:
        super().create(**settings)
        self._runners.pop(os.getpid(), None)
        self._merged = None

    def start_from_pretrained(self) -> None:
        source = self.name, self.revision, self.layers
        self.create(**fetch_description(*source), identity=uuid.uuid4().hex)
        self.network.transformer.load_state_dict(fetch_weights(*source))
        self.compact = False

    def encode(self, documents: list[Words], is_train: bool) -> list[Tensor]:
        if is_train:
            self.use_int8 = False  # the int8 copy would be stale after every step
            self._awaits_backward = True
            self.network.attach_updates()
            self._reopen_updates()
        return self.network.train(is_train)(documents, self.runner())

    def backward(self, vectors: list[Tensor], gradients: list[Tensor]) -> None:
        live = [index for index, rows in enumerate(vectors) if rows.requires_grad]
        torch.autograd.backward([vectors[i] for i in live], [gradients[i] for i in live])
        optimizer, self._deferred, self._awaits_backward = self._deferred, None, False
        if optimizer:
            self.finish_update(optimizer)

    def finish_update(self, optimizer: Optimizer) -> None:
        """`nlp.update` calls this before the listeners have sent their gradients, so it waits."""
        if self._awaits_backward:
            self._deferred = optimizer
        else:
            super().finish_update(optimizer)

    def runner(self) -> Runner | None:
        """What runs in torch's place, if anything. It is built when first asked for."""
        if not (self.use_int8 and self.device.type == "cpu" and is_bert(self.cfg["config"])):
            return None
        if os.getpid() not in self._runners:
            weights = merge_updates(self.network.transformer.state_dict())
            config = self.cfg["config"]
            self._runners[os.getpid()] = (
                tiles.TileRunner(config, weights)
                if tiles.has_tiles()
                else int8.Int8Runner(config, centred_weights(self.network, weights))
            )
        return self._runners[os.getpid()]

    def _contents(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        weights = self.network.transformer.state_dict()
        if not (self.compact and has_updates(weights)) or self.cfg.get("merged"):
            return self.cfg, weights
        learnt = self._learnt()
        fixed = {name: weight for name, weight in weights.items() if name not in learnt}
        return {**self.cfg, "updates_to": _fingerprint(fixed)}, learnt

    def _learnt(self) -> dict[str, Tensor]:
        parameters = self.network.transformer.named_parameters()
        return {name: weight for name, weight in parameters if weight.requires_grad}

    def _restore(self, settings: dict[str, Any], weights: dict[str, Tensor]) -> None:
        stored = weights
        if fingerprint := settings.pop("updates_to", None):
            weights = merge_updates(self._fixed_weights(fingerprint) | weights)
            self.compact = False  # from here on it is stored whole, and exactly
            settings["merged"] = True  # so further updates are not to the hub's weights
        self.create(**settings)
        if has_updates(weights):
            self.network.attach_updates()
        self.network.transformer.load_state_dict(weights, assign=self.device.type == "cpu")
        self._merged = (fingerprint, stored) if fingerprint else None

    def _reopen_updates(self) -> None:
        """Training goes on with a bundle's own updates, so that the next bundle is as small.

        Not if the encoder is a local copy, which that bundle could not fetch elsewhere.
        """
        if self._merged and self.revision:
            (fingerprint, updates), self._merged = self._merged, None
            if _shapes(updates) == _shapes(self._learnt()):  # the config may have changed
                settings = {key: value for key, value in self.cfg.items() if key != "merged"}
                self._restore(settings, self._fixed_weights(fingerprint) | updates)

    def _fixed_weights(self, fingerprint: str) -> dict[str, Tensor]:
        weights = fetch_weights(self.name, self.revision, self.layers)
        if _fingerprint(weights) != fingerprint:
            raise RstError(
                f"{self.name!r} is not the encoder that this model's update was trained on. "
                "The model's card names the encoder and its revision."
            )
        return weights


def _build(*, identity: str, merged: bool = False, **settings: Any) -> EncoderNetwork:
    return EncoderNetwork(**settings)


def _shapes(weights: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {name: weight.shape for name, weight in weights.items()}


def _fingerprint(weights: Mapping[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(name for name, weight in weights.items() if weight.dim() == 2):
        digest.update(weights[name].cpu().contiguous().numpy().data)
    return digest.hexdigest()

"""Holds the encoder network: fetches it, stores it, and picks how to run it."""

import os
import uuid
from collections.abc import Mapping
from functools import partial
from threading import RLock
from typing import Any

import torch
from thinc.api import Optimizer
from torch import Tensor

from ...doc.words import Words
from ..shim import TorchShim
from .backends import build_backend, cached_backend, is_cached
from .bert import is_bert, position_offset
from .centring import probe_ids
from .hugging_face import fetch_description, fetch_weights
from .low_rank import has_updates, merge_updates
from .network import EncoderBackend, EncoderNetwork
from .updated_weights import UpdatedWeights, fingerprint_of

_locks: dict[int, RLock] = {}  # by process, since a fork would inherit a lock that is held


class EncoderShim(TorchShim):
    """A compact encoder with low-rank updates stores those alone, and fetches the rest.

    Such an encoder predicts with a runner from the disk cache. Its torch network gets its weights
    only when something asks for `network`. From then on they may change, so the cache is not used.
    """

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
        self._backends: dict[int, EncoderBackend] = {}
        self._merged: tuple[str, dict[str, Tensor]] | None = None  # a fingerprint, and updates
        self._unloaded: UpdatedWeights | None = None  # weights that the network still lacks
        self._awaits_backward = False
        self._deferred: Optimizer | None = None

    def __getstate__(self) -> dict[str, Any]:
        self._load_weights()
        return {**self.__dict__, "_backends": {}}

    @property
    def network(self) -> Any:
        """The torch network, with all its weights."""
        self._load_weights()
        return super().network

    @property
    def identity(self) -> str:
        """Shared by an encoder and its fine-tuned descendants, and by nothing else."""
        return self.cfg["identity"]

    def create(self, **settings: Any) -> None:
        super().create(**settings)
        self._backends.pop(os.getpid(), None)
        self._merged = self._unloaded = None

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
        backend = self.backend()
        network = super().network if backend else self.network  # a runner has its own weights
        return network.train(is_train)(documents, backend)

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

    def backend(self) -> EncoderBackend | None:
        """What runs in torch's place, if anything. It is built when first asked for."""
        if not self._uses_backend():
            return None
        with _lock():
            if os.getpid() not in self._backends:
                config, probe = self.cfg["config"], probe_ids(super().network)
                if self._unloaded:
                    backend = cached_backend(config, self._unloaded, probe)
                else:
                    weights = merge_updates(self.network.transformer.state_dict())
                    backend = build_backend(config, weights, probe)
                self._backends[os.getpid()] = backend
            return self._backends[os.getpid()]

    def _uses_backend(self) -> bool:
        return self.use_int8 and self.device.type == "cpu" and is_bert(self.cfg["config"])

    def _load_weights(self) -> None:
        if self._unloaded:
            with _lock():
                if self._unloaded:  # unless another thread has just loaded them
                    self._assign(self._unloaded.merged())
                    self._unloaded = None

    def _assign(self, weights: dict[str, Tensor]) -> None:
        super().network.transformer.load_state_dict(weights, assign=self.device.type == "cpu")

    def _contents(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        weights = self.network.transformer.state_dict()
        if not (self.compact and has_updates(weights)) or self.cfg.get("merged"):
            return self.cfg, weights
        learnt = self._learnt()
        fixed = {name: weight for name, weight in weights.items() if name not in learnt}
        return {**self.cfg, "updates_to": fingerprint_of(fixed)}, learnt

    def _learnt(self) -> dict[str, Tensor]:
        parameters = self.network.transformer.named_parameters()
        return {name: weight for name, weight in parameters if weight.requires_grad}

    def _restore(self, settings: dict[str, Any], weights: dict[str, Tensor]) -> None:
        config = settings["config"]
        if "position_offset" not in config:  # it was trained when every RoBERTa was given 2
            config["position_offset"] = position_offset({**config, "pad_token_id": 1})
        if fingerprint := settings.pop("updates_to", None):
            self._restore_updates(settings, self._updated_weights(fingerprint, weights))
            return
        self.create(**settings)
        if has_updates(weights):
            self.network.attach_updates()
        self._assign(weights)

    def _restore_updates(self, settings: dict[str, Any], weights: UpdatedWeights) -> None:
        self.compact = False  # from here on it is stored whole, and exactly
        self.create(**settings, merged=True)  # so further updates are not to the hub's weights
        self._merged, self._unloaded = (weights.fingerprint, weights.updates), weights
        if not self._uses_backend():
            self._load_weights()
        elif not is_cached(settings["config"], weights, probe_ids(super().network)):
            weights.verify()  # a wrong encoder is refused now, and not at the first text

    def _reopen_updates(self) -> None:
        """Training goes on with a bundle's own updates, so that the next bundle is as small.

        Not if the encoder is a local copy, which that bundle could not fetch elsewhere.
        """
        if self._merged and self.revision:
            (fingerprint, updates), self._merged = self._merged, None
            if _shapes(updates) == _shapes(self._learnt()):  # the config may have changed
                settings = {key: value for key, value in self.cfg.items() if key != "merged"}
                self._restore(settings, self._updated_weights(fingerprint, updates).unmerged())

    def _updated_weights(self, fingerprint: str, updates: dict[str, Tensor]) -> UpdatedWeights:
        source = self.name, self.revision, self.layers
        return UpdatedWeights(*source, fingerprint=fingerprint, updates=updates)


def _lock() -> RLock:
    return _locks.setdefault(os.getpid(), RLock())


def _build(*, identity: str, merged: bool = False, **settings: Any) -> EncoderNetwork:
    return EncoderNetwork(**settings)


def _shapes(weights: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {name: weight.shape for name, weight in weights.items()}

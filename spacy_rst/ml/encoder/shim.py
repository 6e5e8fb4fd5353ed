"""The shim that fetches and stores the encoder network, and chooses how to run it."""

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
from .updated_weights import Source, UpdatedWeights, fingerprint_of

_locks: dict[int, RLock] = {}  # by process, since a fork would inherit a lock that is held


class EncoderShim(TorchShim):
    """Holds an `EncoderNetwork` for a thinc model.

    If `compact` is set and the encoder was trained by low-rank updates, only the learnt weights are
    stored, and loading fetches the pretrained ones. Such an encoder predicts with an int8 backend
    from the disk cache. Its torch network gets the weights lazily, on the first use of `network`.
    From then on they may change, so the cache is no longer used.

    source: the pretrained encoder.
    use_int8: predict with the int8 backend, if the encoder is a BERT and runs on a CPU.
    settings: the arguments of `EncoderNetwork`, without `config` and `tokenizer`.
    """

    def __init__(
        self, source: Source, *, learn_rate_factor: float, use_int8: bool, **settings: Any
    ) -> None:
        super().__init__(partial(_build, **settings), learn_rate_factor=learn_rate_factor)
        self.source, self.use_int8 = source, use_int8
        # By process: a fork loses a backend's threads, and would hang in freeing it.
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
        """A random id that only this encoder and its fine-tuned descendants have."""
        return self.cfg["identity"]

    def create(self, **settings: Any) -> None:
        """Build a network with no weights loaded, and drop the previous network's backend."""
        super().create(**settings)
        self._backends.pop(os.getpid(), None)
        self._merged = self._unloaded = None

    def start_from_pretrained(self) -> None:
        """Build the network with the pretrained weights, and give it a new identity."""
        self.create(**fetch_description(*self.source), identity=uuid.uuid4().hex)
        self.network.transformer.load_state_dict(fetch_weights(*self.source))
        self.compact = False

    def replace_network(self, config: dict[str, Any], weights: dict[str, Tensor]) -> None:
        """Build a network of another shape from all its weights. The identity stays.

        From then on it is stored whole, since it no longer fits the pretrained encoder.
        """
        self.create(**{**self.cfg, "config": config, "merged": True})
        self._assign(weights)
        self.compact = False

    def encode(self, documents: list[Words], is_train: bool) -> list[Tensor]:
        """Return vectors of shape (tokens, width) for each document.

        After a call with `is_train`, `backward` must follow, and int8 stays switched off.
        """
        if is_train:
            self.use_int8 = False  # the int8 copy would be stale after every step
            self._awaits_backward = True
            self.network.attach_updates()
            self._reopen_updates()
        backend = self.backend()
        network = super().network if backend else self.network  # a backend has its own weights
        return network.train(is_train)(documents, backend)

    def backward(self, vectors: list[Tensor], gradients: list[Tensor]) -> None:
        """Backpropagate through `encode`, and take the optimiser's step if one was deferred.

        vectors, gradients: a tensor of shape (tokens, width) for each document.
        """
        live = [index for index, rows in enumerate(vectors) if rows.requires_grad]
        torch.autograd.backward([vectors[i] for i in live], [gradients[i] for i in live])
        optimizer, self._deferred, self._awaits_backward = self._deferred, None, False
        if optimizer:
            self.finish_update(optimizer)

    def finish_update(self, optimizer: Optimizer) -> None:
        """Take an optimiser step, or defer it to `backward` if the gradients are still to come.

        `nlp.update` calls this before the listeners have sent their gradients.
        """
        if self._awaits_backward:
            self._deferred = optimizer
        else:
            super().finish_update(optimizer)

    def backend(self) -> EncoderBackend | None:
        """Return this process's backend, which is built on first use, or None if torch predicts."""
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
        """Return the settings and weights to store: only the learnt ones, where they suffice."""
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
            self._restore_updates(settings, UpdatedWeights(self.source, fingerprint, weights))
            return
        self.create(**settings)
        if has_updates(weights):
            self.network.attach_updates()
        self._assign(weights)

    def _restore_updates(self, settings: dict[str, Any], weights: UpdatedWeights) -> None:
        """Restore an encoder that was stored as updates, and merge them only if torch predicts."""
        self.compact = False  # from here on it is stored whole, and exactly
        self.create(**settings, merged=True)  # so further updates are not to the hub's weights
        self._merged, self._unloaded = (weights.fingerprint, weights.updates), weights
        if not self._uses_backend():
            self._load_weights()
        elif not is_cached(settings["config"], weights, probe_ids(super().network)):
            weights.verify()  # a wrong encoder is refused now, and not at the first text

    def _reopen_updates(self) -> None:
        """Separate the low-rank updates that loading merged, so that training continues them.

        The trained encoder can then be stored as updates alone again. Without a pinned revision, as
        for a local folder, it stays merged, since another machine could not fetch the same weights.
        """
        if self._merged and self.source.revision:
            (fingerprint, updates), self._merged = self._merged, None
            if _shapes(updates) == _shapes(self._learnt()):  # the config may have changed
                settings = {key: value for key, value in self.cfg.items() if key != "merged"}
                self._restore(
                    settings, UpdatedWeights(self.source, fingerprint, updates).unmerged()
                )


def _lock() -> RLock:
    return _locks.setdefault(os.getpid(), RLock())


def _build(*, identity: str, merged: bool = False, **settings: Any) -> EncoderNetwork:
    """Build the network from the stored settings, two of which concern only the shim."""
    return EncoderNetwork(**settings)


def _shapes(weights: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {name: weight.shape for name, weight in weights.items()}

"""A thinc shim for a torch network that is built from stored settings."""

import os
from collections.abc import Callable
from typing import Any

import srsly
import torch
from spacy.language import Language
from thinc.api import Model, Optimizer, Shim
from torch import Tensor, nn

from ..doc.versions import Versions
from ..errors import RstError
from .devices import current_device
from .dropout import speed_up_dropout
from .weights import pack, unpack

VERSIONS = Versions("This network")

_IMPORTED_IN = os.getpid()


def _leave_parents_threads() -> None:
    """With `n_process`, a child that used its parent's pool of threads would wait for ever."""
    if os.getpid() != _IMPORTED_IN:
        torch.set_num_threads(1)


class TorchShim(Shim):
    """Holds `build(**cfg)`. The settings in `cfg` are JSON, and known once there is data.

    It steps with torch's fused AdamW, which is several times faster than thinc's, and reads the
    rate and the other settings from the thinc optimizer at every step.
    """

    def __init__(self, build: Callable[..., nn.Module], *, learn_rate_factor: float = 1.0) -> None:
        super().__init__(None)
        self.build = build
        self.learn_rate_factor = learn_rate_factor
        self.compact = False
        self.device = current_device()

    @property
    def is_built(self) -> bool:
        return self._model is not None

    @property
    def network(self) -> Any:
        if not self.is_built:
            raise RstError(
                "This component has no weights yet. Train it, call nlp.initialize() with "
                'examples, or name a model in its `pretrained` setting, such as "en_rst_small".'
            )
        _leave_parents_threads()
        return self._model

    def create(self, **settings: Any) -> None:
        _leave_parents_threads()
        self.cfg = settings
        self._model = self.build(**settings).to(self.device)
        speed_up_dropout(self._model)
        self._optimizer = None

    def finish_update(self, optimizer: Optimizer) -> None:
        adam = self._adam()
        if adam is None:
            return
        adam.param_groups[0].update(
            lr=optimizer.learn_rate * self.learn_rate_factor,
            betas=(optimizer.b1, optimizer.b2),
            eps=optimizer.eps,
            weight_decay=optimizer.L2,
        )
        if optimizer.grad_clip:
            nn.utils.clip_grad_norm_(adam.param_groups[0]["params"], optimizer.grad_clip)
        adam.step()
        adam.zero_grad()
        self.compact = False

    def moments_to_bytes(self) -> bytes:
        """The optimiser's state, for a checkpoint."""
        states = self._optimizer.state_dict()["state"] if self._optimizer else {}
        return pack({f"{i}/{k}": v for i, state in states.items() for k, v in state.items()})

    def moments_from_bytes(self, data: bytes) -> None:
        states: dict[int, dict[str, Tensor]] = {}
        for name, value in unpack(data).items():
            index, key = name.split("/")
            states.setdefault(int(index), {})[key] = value
        if states and (adam := self._adam()):
            adam.load_state_dict({**adam.state_dict(), "state": states})

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device = torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}")
        if self.is_built:
            self._model.to(self.device)
        if self._optimizer:  # loading a state puts each moment on the device of its weight
            self._optimizer.load_state_dict(self._optimizer.state_dict())

    def to_bytes(self) -> bytes:
        stored = VERSIONS.stamped({})
        if self.is_built:
            settings, weights = self._contents()
            packed = pack(weights, compact=self.compact)
            stored |= {"settings": settings, "compact": self.compact, "weights": packed}
        return srsly.msgpack_dumps(stored)

    def from_bytes(self, data: bytes) -> "TorchShim":
        stored = VERSIONS.upgraded(srsly.msgpack_loads(data))
        if "weights" in stored:
            _leave_parents_threads()
            self.compact = stored["compact"]
            with torch.random.fork_rng(devices=[]):  # loading leaves the user's seed alone
                self._restore(stored["settings"], unpack(stored["weights"]))
        return self

    def _contents(self) -> tuple[dict[str, Any], dict[str, Tensor]]:
        return self.cfg, self.network.state_dict()

    def _restore(self, settings: dict[str, Any], weights: dict[str, Tensor]) -> None:
        self.create(**settings)
        self.network.load_state_dict(weights)

    def _adam(self) -> torch.optim.AdamW | None:
        trained = [weight for weight in self.network.parameters() if weight.requires_grad]
        if trained and self._optimizer is None:
            self._optimizer = torch.optim.AdamW(trained, fused=True)
        return self._optimizer


def pipeline_shims(nlp: Language) -> list[TorchShim]:
    models = [getattr(component, "model", None) for _, component in nlp.pipeline]
    nodes = [node for model in models if isinstance(model, Model) for node in model.walk()]
    return [shim for node in nodes for shim in node.shims if isinstance(shim, TorchShim)]

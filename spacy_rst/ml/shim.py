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
from .weights import pack, unpack

VERSIONS = Versions("This network")

_IMPORTED_IN = os.getpid()


def _avoid_inherited_threads() -> None:
    """Use one thread in a forked process, which would hang on its parent's pool of threads."""
    if os.getpid() != _IMPORTED_IN:
        torch.set_num_threads(1)


class TorchShim(Shim):
    """Holds a torch network for a thinc model, and optimises and stores it.

    The network's sizes are known only once there is data, so `create` builds it later and keeps the
    settings in `cfg`. Updates use torch's fused AdamW, which is several times faster than thinc's.

    build: makes the network from keyword settings, which must be fit for JSON.
    learn_rate_factor: multiplies the optimizer's learning rate for this network.

    Set the attribute `compact` to store large matrices in int8. A training step resets it.
    """

    def __init__(self, build: Callable[..., nn.Module], *, learn_rate_factor: float = 1.0) -> None:
        super().__init__(None)
        self.build = build
        self.learn_rate_factor = learn_rate_factor
        self.compact = False
        self.device = current_device()

    @property
    def is_built(self) -> bool:
        """Whether the network exists yet, from `create` or from stored bytes."""
        return self._model is not None

    @property
    def network(self) -> Any:
        """The torch network. Raises RstError if it has not been built."""
        if not self.is_built:
            raise RstError(
                "This component has no weights yet. Train it, call nlp.initialize() with "
                'examples, or name a model in its `pretrained` setting, such as "en_rst_small".'
            )
        _avoid_inherited_threads()
        return self._model

    def create(self, **settings: Any) -> None:
        """Build a new network from these settings, in place of any network and optimiser state."""
        _avoid_inherited_threads()
        self.cfg = settings
        self._model = self.build(**settings).to(self.device)
        self._optimizer = None

    def finish_update(self, optimizer: Optimizer) -> None:
        """Take one AdamW step with the thinc optimizer's settings, and clear the gradients."""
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
        """Return AdamW's moments and step counts as safetensors bytes, for a checkpoint."""
        states = self._optimizer.state_dict()["state"] if self._optimizer else {}
        return pack({f"{i}/{k}": v for i, state in states.items() for k, v in state.items()})

    def moments_from_bytes(self, data: bytes) -> None:
        """Restore the optimiser state that `moments_to_bytes` returned."""
        states: dict[int, dict[str, Tensor]] = {}
        for name, value in unpack(data).items():
            index, key = name.split("/")
            states.setdefault(int(index), {})[key] = value
        if states and (adam := self._adam()):
            adam.load_state_dict({**adam.state_dict(), "state": states})

    def to_device(self, device_type: str, device_id: int) -> None:
        """Move the network and its optimiser state to the CPU, or to the GPU of this id."""
        self.device = torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}")
        if self.is_built:
            self._model.to(self.device)
        if self._optimizer:  # loading a state puts each moment on the device of its weight
            self._optimizer.load_state_dict(self._optimizer.state_dict())

    def to_bytes(self) -> bytes:
        """Serialise the format version and, if the network is built, its settings and weights."""
        stored = VERSIONS.stamped({})
        if self.is_built:
            settings, weights = self._contents()
            packed = pack(weights, compact=self.compact)
            stored |= {"settings": settings, "compact": self.compact, "weights": packed}
        return srsly.msgpack_dumps(stored)

    def from_bytes(self, data: bytes) -> "TorchShim":
        """Rebuild the network that `to_bytes` stored.

        Raises RstError if the bytes are in a later release's format.
        """
        stored = VERSIONS.upgraded(srsly.msgpack_loads(data))
        if "weights" in stored:
            _avoid_inherited_threads()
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
        """Return the torch optimiser, which is made on first use, or None if no weight learns."""
        trained = [weight for weight in self.network.parameters() if weight.requires_grad]
        if trained and self._optimizer is None:
            self._optimizer = torch.optim.AdamW(trained, fused=True)
        return self._optimizer


def pipeline_shims(nlp: Language) -> list[TorchShim]:
    """Return the `TorchShim`s of all the enabled components' models, in pipeline order."""
    models = [getattr(component, "model", None) for _, component in nlp.pipeline]
    nodes = [node for model in models if isinstance(model, Model) for node in model.walk()]
    return [shim for node in nodes for shim in node.shims if isinstance(shim, TorchShim)]

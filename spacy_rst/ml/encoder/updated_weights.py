"""The weights of a model that stores only low-rank updates to a pretrained encoder."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from torch import Tensor

from ...errors import RstError
from .downloads import is_folder
from .hugging_face import fetch_weights
from .low_rank import merge_updates


class Source(NamedTuple):
    """Which pretrained encoder to fetch, and how many of its layers."""

    name: str
    revision: str | None
    layers: int | None


class UpdatedWeights:
    """A pretrained encoder's weights and the updates to them, not yet merged.

    The pretrained weights are mapped from their file, and take up no memory until they are read.

    source: the pretrained encoder.
    fingerprint: the `fingerprint_of` the weights that the updates were trained on.
    updates: the low-rank factors, and the biases and norms that were trained with them.
    """

    def __init__(self, source: Source, fingerprint: str, updates: dict[str, Tensor]) -> None:
        self.source, self.fingerprint, self.updates = source, fingerprint, updates
        self._pretrained = fetch_weights(*source)
        self._is_verified = False

    def digest(self) -> str:
        """Identify the merged weights without reading the pretrained matrices whole.

        The fingerprint stands for those matrices. Their first rows are hashed as well, so that a
        different encoder gets a different digest, and is then refused by `verify`.
        """
        digest = hashlib.sha256(self.fingerprint.encode())
        samples = {name: w[0] if w.dim() == 2 else w for name, w in self._pretrained.items()}
        for name, weight in sorted((samples | self.updates).items()):
            digest.update(f"{name}{tuple(weight.shape)}".encode())
            digest.update(weight.contiguous().numpy().data)
        return digest.hexdigest()

    def verify(self) -> None:
        """Raise RstError unless the pretrained weights are those that the updates belong to."""
        if self._is_verified:
            return
        is_right = fingerprint_of(self._pretrained) == self.fingerprint
        if not is_right and self.source.revision and not is_folder(self.source.name):
            # A pinned revision does not change, so the downloaded file is damaged.
            self._pretrained = fetch_weights(*self.source, force=True)
            is_right = fingerprint_of(self._pretrained) == self.fingerprint
        if not is_right:
            raise RstError(
                f"{self.source.name!r} is not the encoder that this model's update was trained on, "
                "or its file is damaged. The model's card names the encoder and its revision."
            )
        self._is_verified = True

    def unmerged(self) -> dict[str, Tensor]:
        """Return the weights of the network that has the updates attached, for training."""
        self.verify()
        return self._pretrained | self.updates

    def merged(self) -> dict[str, Tensor]:
        """Return the weights of the plain network that computes the same vectors."""
        return merge_updates(self.unmerged())


def fingerprint_of(weights: Mapping[str, Tensor]) -> str:
    """Hash the matrices, which training by low-rank updates leaves as they are."""
    digest = hashlib.sha256()
    for name in sorted(name for name, weight in weights.items() if weight.dim() == 2):
        digest.update(weights[name].cpu().contiguous().numpy().data)
    return digest.hexdigest()

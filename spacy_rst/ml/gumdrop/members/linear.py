"""What the two linear members share: their weights, and how those are stored."""

import srsly
from numpy.typing import NDArray

from ..vocabulary import Categories


class LinearMember:
    """The base class of the members that are linear models. A subclass's `fit` sets its state."""

    known: dict[str, Categories]  # for each feature, the categories that have weights
    weights: NDArray  # of shape (features,)
    bias: float

    def to_bytes(self) -> bytes:
        """Serialise the known categories, the weights and the bias."""
        return srsly.msgpack_dumps([self.known, self.weights, self.bias])

    def from_bytes(self, data: bytes) -> None:
        """Restore what `to_bytes` stored."""
        self.known, self.weights, self.bias = srsly.msgpack_loads(data)

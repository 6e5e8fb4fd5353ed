"""UDPipe's sentencer, whose sentence starts the `udpipe_tagger` component notes on the Doc."""

from ..features import Documents, Features
from ..protocols import Floats, GoldLabels, binary


class UDPipeMember:
    """The member `spacy_rst.UDPipeMember.v1`. It has no state: the component owns the model."""

    def fit(self, docs: Documents, labels: GoldLabels, n_labels: int) -> None:
        """Do nothing, as UDPipe is already trained."""

    def predict(self, doc: Features) -> Floats:
        """Return UDPipe's decisions as probabilities of 0 or 1, of shape (words, 2)."""
        return binary(doc["udpipe_start"])

    def to_bytes(self) -> bytes:
        """Return no bytes."""
        return b""

    def from_bytes(self, data: bytes) -> None:
        """Do nothing, as nothing was stored."""

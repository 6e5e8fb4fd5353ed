"""UDPipe's own sentence starts, which the `udpipe_tagger` component notes on the Doc."""

from collections.abc import Sequence

from ..features import Features
from ..protocols import Floats, WordLabels, binary


class UDPipeMember:
    """The model belongs to the component, so there is nothing to fit or save here."""

    def fit(self, docs: Sequence[Features], labels: Sequence[WordLabels], n_labels: int) -> None:
        pass

    def predict(self, doc: Features) -> Floats:
        return binary(doc["udpipe_start"])

    def to_bytes(self) -> bytes:
        return b""

    def from_bytes(self, data: bytes) -> None:
        pass

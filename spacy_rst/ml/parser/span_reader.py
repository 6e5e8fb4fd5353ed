"""The classifier of Guz, Huber and Carenini (2020), which runs the encoder for each transition.

It computes c = RoBERTa([CLS] S2 [SEP] S1 [SEP] Q1 [SEP])[0] and logits = MLP(c ‖ u), where u embeds
the 28 structural features. Each span has a fixed length, so it always starts at the same position.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy
import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from ...doc.words import Indices, Words
from ..encoder.bert import is_bert
from ..encoder.hugging_face import build_network
from ..encoder.pieces import PieceTokenizer
from ..encoder.precision import fast_precision
from .classifier import Logits
from .layout import ABSENT, PAPER_FEATURES, Layout, Units
from .transitions import Action

SPAN_LENGTHS = (240, 240, 28)  # S2, S1 and Q1, which with four special pieces make 512
FEATURE_WIDTH = 10
PIECES_AT_ONCE = 4096
PIECES_HELD = 16_384  # the activations of so many fit in memory until the backward pass


def _truncate_or_pad(pieces: Indices, length: int, padding: int) -> list[int]:
    """Return `length` piece ids. A long span keeps its two ends, where the cue words are."""
    if len(pieces) > length:
        return [*pieces[: length // 2], *pieces[length // 2 - length :]]
    return [*pieces, *[padding] * (length - len(pieces))]


def _without_paragraphs(words: Words) -> Words:
    """Hide the paragraph breaks, which this classifier must see only in its layout features."""
    return replace(words, paragraph_starts=numpy.zeros_like(words.paragraph_starts))


class SpanTexts:
    """Builds the encoder's input for any focus in a batch of documents.

    lengths: the number of pieces for each of S2, S1 and Q1.
    """

    def __init__(
        self,
        documents: Sequence[Units],
        tokenizer: PieceTokenizer,
        lengths: Sequence[int] = SPAN_LENGTHS,
    ) -> None:
        self.tokenizer, self.lengths = tokenizer, lengths
        pieces = [tokenizer(_without_paragraphs(units.words)) for units in documents]
        self.ids = numpy.concatenate([doc_pieces.ids for doc_pieces in pieces])
        edges, before = [], 0
        for units, doc_pieces in zip(documents, pieces, strict=True):
            edges.append(before + numpy.append(doc_pieces.firsts, len(doc_pieces.ids))[units.edges])
            before += len(doc_pieces.ids)
        self.edges = numpy.concatenate([*edges, [before]])  # where each row of the layout starts

    def sequence(self, focus: Indices) -> list[int]:
        """Return the piece ids for a focus of shape (5,), numbered as in `Layout`."""
        edges = self.edges[[*focus[:3], focus[2] + 1]]
        ids = [self.tokenizer.opening]
        for start, end, length in zip(edges, edges[1:], self.lengths, strict=False):
            span = _truncate_or_pad(self.ids[start:end], length, self.tokenizer.mask)
            ids += [*span, self.tokenizer.closing]
        return ids


@dataclass
class SpanClassifier:
    """The paper's `Classifier` for one batch. `texts` is None if the network has no encoder."""

    layout: Layout
    texts: SpanTexts | None
    network: "SpanReaderNetwork"
    batch_size = 1

    def __call__(self, foci: Indices) -> Logits:
        network, parts = self.network, []
        device = network.actions.weight.device
        if self.texts:
            ids = torch.tensor([self.texts.sequence(focus) for focus in foci], device=device)
            parts.append(network.read(ids))
        if network.features is not None:
            values = torch.as_tensor(self.layout.paper_features(foci), device=device)
            rows = torch.arange(PAPER_FEATURES, device=device) * 2 + values % 2
            parts.append((network.features(rows) * (values != ABSENT)[..., None]).flatten(1))
        hidden = network.hidden(torch.cat(parts, dim=1))
        return Logits(network.actions(hidden)[None], network.relations(hidden)[None])


class SpanReaderNetwork(nn.Module):
    """The network of `spacy_rst.PaperParser.v1`.

    labels: the number of labels.
    encoder: the result of `fetch_description`, or None to use the structural features alone.
    hidden_width: the width of the MLP's hidden layer.
    layout_features: whether to use the structural features.
    span_lengths: the number of pieces for each of S2, S1 and Q1.
    """

    def __init__(
        self,
        *,
        labels: int,
        encoder: dict[str, Any] | None,
        hidden_width: int,
        layout_features: bool,
        span_lengths: Sequence[int] = SPAN_LENGTHS,
    ) -> None:
        super().__init__()
        self.span_lengths = span_lengths
        self.tokenizer = PieceTokenizer(encoder["tokenizer"]) if encoder else None
        self.transformer: Any = encoder and build_network(encoder["config"], random_weights=True)
        self.fits_float16 = encoder is not None and is_bert(encoder["config"])
        self.features = nn.Embedding(2 * PAPER_FEATURES, FEATURE_WIDTH) if layout_features else None
        width = encoder["config"]["hidden_size"] if encoder else 0
        width += PAPER_FEATURES * FEATURE_WIDTH * layout_features
        self.hidden = nn.Sequential(nn.Linear(width, hidden_width), nn.GELU())
        self.actions = nn.Linear(hidden_width, len(Action))
        self.relations = nn.Linear(hidden_width, labels)

    def forward(self, documents: Sequence[Units], vectors: Sequence[Tensor]) -> SpanClassifier:
        """Tokenise a batch, and return the classifier for its states. `vectors` is unused."""
        texts = SpanTexts(documents, self.tokenizer, self.span_lengths) if self.tokenizer else None
        return SpanClassifier(Layout(documents), texts, self)

    def read(self, ids: Tensor) -> Tensor:
        """Encode ids of shape (sequences, length) as [CLS] vectors of shape (sequences, width)."""
        batches = ids.split(max(1, PIECES_AT_ONCE // ids.shape[1]))
        # A document has hundreds of transitions. Beyond PIECES_HELD, they are encoded twice.
        held = PIECES_HELD // PIECES_AT_ONCE if torch.is_grad_enabled() else len(batches)
        recomputed = partial(checkpoint, self._first_vectors, use_reentrant=False)
        return torch.cat(
            [*map(self._first_vectors, batches[:held]), *map(recomputed, batches[held:])]
        )

    def _first_vectors(self, ids: Tensor) -> Tensor:
        with fast_precision(ids.device, training=self.training, fits_float16=self.fits_float16):
            return self.transformer(ids)[0][:, 0].float()

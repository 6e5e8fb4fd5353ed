"""The encoder as a torch module, which turns a document's words into token vectors."""

import random
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, Protocol

import numpy
import torch
from torch import Tensor, nn

from ...doc.words import Indices, Words
from ...errors import RstError
from .bert import is_bert, position_offset
from .hugging_face import build_network
from .low_rank import attach_updates
from .pieces import PieceTokenizer
from .precision import fast_precision
from .windows import Window, batches_of, windows_over

BATCH_PIECES = {"cpu": 1536, "cuda": 32_768}  # a CPU is fastest on what fits its cache
PADDED_ON = {"cuda"}  # there a call costs more than the padding does
PADDING = -1
SHORTEST_TRAINING_WINDOW = 0.6  # of the full window; varied cuts work as augmentation


class EncoderBackend(Protocol):
    """Runs the encoder at prediction time, faster than PyTorch does on this CPU.

    A window's vectors must not depend on the other windows of a call.
    """

    pieces: int  # how many word pieces one call should hold

    def __call__(self, ids: Indices) -> Tensor:
        """Encode windows of word pieces that all have one length.

        ids: word-piece ids, of shape (windows, length).
        Returns the last layer's vectors, of shape (windows, length, width).
        """


class EncoderNetwork(nn.Module):
    """A transformer that reads documents of any length in overlapping windows.

    Word embeddings never learn, because a treebank shows too few of them.

    config, tokenizer: as `fetch_description` returns them.
    window, overlap: in word pieces.
    rank: the rank of the low-rank updates (LoRA), which learn together with the biases and layer
        norms. None fine-tunes the weights themselves, and 0 freezes the encoder.
    tuned_layers: only so many of the top layers learn, so gradients stop there. None means all.
    precise: use single precision and no padding, on any device.

    Raises RstError if the window or the overlap does not fit the encoder.
    """

    def __init__(
        self,
        *,
        config: dict[str, Any],
        tokenizer: str,
        window: int,
        overlap: int,
        rank: int | None,
        tuned_layers: int | None,
        precise: bool,
    ) -> None:
        super().__init__()
        longest = config["max_position_embeddings"] - 2 - max(2, position_offset(config))
        if not 0 <= overlap < window <= longest:
            raise RstError(
                f"The encoder needs 0 <= overlap < window <= {longest}, "
                f"but has overlap = {overlap} and window = {window}."
            )
        self.window, self.overlap, self.rank = window, overlap, rank
        self.tuned_layers, self.precise = tuned_layers, precise
        self.fits_float16 = is_bert(config)
        self.tokenizer = PieceTokenizer(tokenizer)
        self.transformer: Any = build_network(config)
        self.width: int = config.get("hidden_size") or self.transformer.config.hidden_size
        self.depth: int = (
            config.get("num_hidden_layers") or self.transformer.config.num_hidden_layers
        )
        self.transformer.requires_grad_(False)
        for weight in self._tuned_part().parameters():
            weight.requires_grad_(rank is None or (rank > 0 and weight.dim() == 1))
        self.transformer.get_input_embeddings().requires_grad_(False)

    @property
    def device(self) -> torch.device:
        """The device that holds the weights."""
        return self.transformer.get_input_embeddings().weight.device

    def _tuned_part(self) -> nn.Module:
        if self.tuned_layers is None:
            return self.transformer
        for part in self.transformer.modules():
            if isinstance(part, nn.ModuleList) and len(part) == self.depth:
                return part[-self.tuned_layers :]
        raise RstError("This encoder has no list of layers, so `tuned_layers` must be null.")

    def attach_updates(self) -> None:
        """Add the low-rank updates, unless `rank` asks for none or they are there already.

        This is called when training starts. Until then they would only cost time.
        """
        if self.rank:
            attach_updates(self._tuned_part(), self.rank)
            attach_updates(self.transformer, 0)

    def forward(
        self, documents: Sequence[Words], backend: EncoderBackend | None = None
    ) -> list[Tensor]:
        """Return vectors of shape (tokens, width) for each document.

        A token gets the vector of its first piece, and whitespace gets zeros. Where several windows
        hold that piece, their vectors are averaged with the weights from `windows_over`. In
        training, the windows have a random size and need not overlap.

        backend: runs the transformer in place of torch.
        """
        device = self.device
        pieces = backend.pieces if backend else BATCH_PIECES[device.type]
        size, overlap = self.window, self.overlap
        if self.training:
            size, overlap = round(size * random.uniform(SHORTEST_TRAINING_WINDOW, 1)), 0
        windows = [
            window
            for index, words in enumerate(documents)
            if len(words)
            for window in windows_over(self.tokenizer(words), index, size=size, overlap=overlap)
        ]
        sizes = [len(words.doc) for words in documents]
        starts = numpy.cumsum([0, *sizes])
        vectors = torch.zeros(sum(sizes), self.width, device=device)
        pad = device.type in PADDED_ON and not self.precise
        for batch in batches_of(windows, pieces=pieces, pad=pad):
            ids = self._ids(batch)
            states = (backend or self._run_torch)(ids).flatten(0, 1)
            targets = [starts[w.document] + documents[w.document].tokens[w.words] for w in batch]
            sources = [row * ids.shape[1] + w.positions + 1 for row, w in enumerate(batch)]
            places = numpy.stack([numpy.concatenate(targets), numpy.concatenate(sources)])
            tokens, positions = torch.as_tensor(places, device=device)
            weights = torch.as_tensor(numpy.concatenate([w.weights for w in batch]), device=device)
            vectors.index_add_(0, tokens, states[positions] * weights[:, None])
        return list(vectors.split(sizes))

    def _ids(self, batch: list[Window]) -> Indices:
        """Return the windows' ids with special pieces and PADDING, of shape (windows, length)."""
        ids = numpy.full((len(batch), len(batch[0].ids) + 2), PADDING)
        opening, closing = self.tokenizer.opening, self.tokenizer.closing
        for row, window in zip(ids, batch, strict=True):
            row[: len(window.ids) + 2] = opening, *window.ids.tolist(), closing
        return ids

    def _run_torch(self, ids: Indices) -> Tensor:
        """Do what an `EncoderBackend` does, in torch. Here the ids may hold PADDING."""
        device, padded = self.device, torch.as_tensor(ids, device=self.device)
        mask = padded != PADDING if (ids == PADDING).any() else None
        with (
            nullcontext()
            if self.precise
            else fast_precision(device, training=self.training, fits_float16=self.fits_float16)
        ):
            return self.transformer(padded.clamp(min=0), attention_mask=mask)[0].float()

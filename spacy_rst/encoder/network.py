"""The encoder as a torch module: words in, token vectors out."""

import random
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from ..errors import RstError
from ..words import Indices, Words
from .hugging_face import build_network
from .low_rank import attach_updates
from .pieces import PieceTokenizer
from .precision import fast_precision
from .windows import batches_of, windows_over

Runner = Callable[[Indices], Tensor]  # (windows, length) ids to (windows, length, width) vectors

BATCH_PIECES = {"cpu": 1024, "cuda": 32_768}  # a CPU is fastest on what fits its cache
INT8_BATCH_VALUES = 512 * 768  # pieces times width; malloc maps larger buffers anew each time
SHORTEST_TRAINING_WINDOW = 0.6  # of the full window; varied cuts work as augmentation


class EncoderNetwork(nn.Module):
    """`rank` chooses what learns: None for the weights, 0 for none, or updates of that rank.

    `tuned_layers` confines learning to the top layers, so that gradients stop there.
    Word embeddings never learn: a treebank shows too few of them.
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
        longest = config["max_position_embeddings"] - 4
        if not 0 <= overlap < window <= longest:
            raise RstError(
                f"The encoder needs 0 <= overlap < window <= {longest}, "
                f"but has overlap = {overlap} and window = {window}."
            )
        self.window, self.overlap, self.rank = window, overlap, rank
        self.tuned_layers, self.precise = tuned_layers, precise
        self.tokenizer = PieceTokenizer(tokenizer)
        self.transformer: Any = build_network(config)
        self.width: int = self.transformer.config.hidden_size
        self.transformer.requires_grad_(False)
        for weight in self._tuned_part().parameters():
            weight.requires_grad_(rank is None or (rank > 0 and weight.dim() == 1))
        self.transformer.get_input_embeddings().requires_grad_(False)

    def _tuned_part(self) -> nn.Module:
        if self.tuned_layers is None:
            return self.transformer
        depth = self.transformer.config.num_hidden_layers
        for part in self.transformer.modules():
            if isinstance(part, nn.ModuleList) and len(part) == depth:
                return part[-self.tuned_layers :]
        raise RstError("This encoder has no list of layers, so `tuned_layers` must be null.")

    def attach_updates(self) -> None:
        """They wait for training to start: until then they would add time and nothing else."""
        if self.rank:
            attach_updates(self._tuned_part(), self.rank)
            attach_updates(self.transformer, 0)

    def forward(self, documents: Sequence[Words], run: Runner | None = None) -> list[Tensor]:
        """A row a token: the vector of its first piece, or zeros for whitespace."""
        device = self.transformer.device
        pieces = INT8_BATCH_VALUES // self.width if run else BATCH_PIECES[device.type]
        run = run or self._run_torch
        size, overlap = self.window, self.overlap
        if self.training:
            size, overlap = round(size * random.uniform(SHORTEST_TRAINING_WINDOW, 1)), 0
        windows = [
            window
            for index, words in enumerate(documents)
            if len(words)
            for window in windows_over(self.tokenizer(words), index, size=size, overlap=overlap)
        ]
        vectors = [torch.zeros(len(words.doc), self.width, device=device) for words in documents]
        edges = self.tokenizer.opening, self.tokenizer.closing
        for batch in batches_of(windows, pieces=pieces):
            ids = numpy.array([[edges[0], *window.ids.tolist(), edges[1]] for window in batch])
            for window, states in zip(batch, run(ids), strict=True):
                tokens, positions, weights = (
                    torch.as_tensor(array, device=device)
                    for array in (
                        documents[window.document].tokens[window.words],
                        window.positions + 1,
                        window.weights[:, None],
                    )
                )
                vectors[window.document].index_add_(0, tokens, states[positions] * weights)
        return vectors

    def _run_torch(self, ids: Indices) -> Tensor:
        device = self.transformer.device
        with nullcontext() if self.precise else fast_precision(device, training=self.training):
            return self.transformer(torch.as_tensor(ids, device=device))[0].float()

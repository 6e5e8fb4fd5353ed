"""What the two neural members share: embedded features, the training loop and storage."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

import numpy
import safetensors.torch
import srsly
import torch
from numpy.typing import NDArray
from thinc.util import to_numpy
from torch import Tensor, nn

from ....errors import RstError
from ..features import Features, available, is_category, joined
from ..vocabulary import Categories, frequent, numbered


@dataclass
class Inputs:
    """The categories that a network knows, and the width of the pipeline's word vectors."""

    known: dict[str, Categories]
    vector_width: int

    @classmethod
    def fit(cls, names: Sequence[str], docs: Sequence[Features]) -> "Inputs":
        known = {name: frequent(_column(docs, name), at_least=2) for name in available(names, docs)}
        return cls(known, docs[0].doc.vocab.vectors_length)

    def numbers(self, docs: Sequence[Features]) -> Tensor:
        columns = [numbered(_column(docs, name), known) for name, known in self.known.items()]
        return torch.from_numpy(numpy.column_stack(columns))

    def vectors(self, docs: Sequence[Features]) -> Tensor:
        if not self.vector_width:
            return torch.zeros(sum(map(len, docs)), 0)
        vocab = docs[0].doc.vocab
        if vocab.vectors_length != self.vector_width:
            raise RstError(
                f"The stack was trained with word vectors of width {self.vector_width}, and this "
                f"pipeline's have width {vocab.vectors_length}. Use the same vectors."
            )
        texts = (text for doc in docs for text in doc.texts)
        rows = [
            vocab.get_vector(text if vocab.has_vector(text) else text.lower()) for text in texts
        ]
        on_host = list(map(to_numpy, rows))  # on a GPU they are cupy's, which numpy.array refuses
        return nn.functional.normalize(torch.from_numpy(numpy.array(on_host, numpy.float32)))


class Embedding(nn.Module):
    """The sum of a word's feature embeddings, and of its projected vector if there is one."""

    offsets: Tensor

    def __init__(self, inputs: Inputs, width: int, *, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        sizes = [len(known) + 1 for known in inputs.known.values()]
        self.register_buffer("offsets", torch.tensor([0, *sizes[:-1]]).cumsum(0))
        self.table = nn.EmbeddingBag(sum(sizes), width, mode="sum")
        nn.init.normal_(self.table.weight, std=0.05)
        self.project = nn.Linear(inputs.vector_width, width) if inputs.vector_width else None

    def forward(self, numbers: Tensor, vectors: Tensor) -> Tensor:
        if self.training:  # teaches the row for unknown categories, too
            numbers = numbers * (torch.rand(numbers.shape) > self.dropout)
        summed = self.table((numbers + self.offsets).flatten(0, -2))
        summed = summed.unflatten(0, numbers.shape[:-1])
        return summed if self.project is None else summed + self.project(vectors)


class NeuralMember:
    inputs: Inputs
    network: nn.Module
    shape: dict[str, int]  # what `build` needs beside the inputs

    def build(self) -> nn.Module:
        raise NotImplementedError

    def optimize(self, batch_loss: Callable[[], Tensor], *, steps: int, rate: float) -> None:
        """Train a new network, the same one every time, and leave the caller's seed alone."""
        with torch.random.fork_rng(devices=[]), torch.enable_grad():
            torch.manual_seed(0)
            self.network = self.build().train()
            optimizer = torch.optim.AdamW(self.network.parameters(), rate, fused=True)
            for step in range(steps):
                optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 10, 1 - step / steps)
                optimizer.zero_grad()
                batch_loss().backward()
                optimizer.step()
        self.network.eval().requires_grad_(False)

    def to_bytes(self) -> bytes:
        weights = safetensors.torch.save(self.network.state_dict())
        return srsly.msgpack_dumps([asdict(self.inputs), self.shape, weights])

    def from_bytes(self, data: bytes) -> None:
        inputs, self.shape, weights = srsly.msgpack_loads(data)
        self.inputs = Inputs(**inputs)
        self.network = self.build().eval().requires_grad_(False)
        self.network.load_state_dict(safetensors.torch.load(weights))


def _column(docs: Sequence[Features], name: str) -> NDArray:
    """A small count is a category too."""
    column = joined(docs, name)
    return column if is_category(column) else column.clip(0, 3).astype(numpy.uint64)

"""What the two neural members share: embedded features, the training loop and storage.

In the shapes of tensors, a run is a sequence of consecutive words, and is one row of a batch.
"""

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
from ..features import Documents, available, is_category, joined
from ..vocabulary import Categories, frequent, numbered

RUN, RUNS = 32, 16  # a batch is RUNS runs of RUN consecutive words
LEARN_RATE = 0.01


@dataclass
class Inputs:
    """The categories that a network knows, and the width of the pipeline's word vectors."""

    known: dict[str, Categories]
    vector_width: int

    @classmethod
    def fit(cls, names: Sequence[str], docs: Documents) -> "Inputs":
        """Learn the categories that occur twice or more, for each available feature."""
        known = {name: frequent(_column(docs, name), at_least=2) for name in available(names, docs)}
        return cls(known, docs[0].doc.vocab.vectors_length)

    def numbers(self, docs: Documents) -> Tensor:
        """Return the words' category numbers, of shape (words, features). Unknown ones are 0."""
        columns = [numbered(_column(docs, name), known) for name, known in self.known.items()]
        return torch.from_numpy(numpy.column_stack(columns))

    def vectors(self, docs: Documents) -> Tensor:
        """Return the words' unit-length vectors from the vocab, of shape (words, vector_width).

        Raises RstError if the vocab's vectors have another width than in training.
        """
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
        """Return embeddings of shape (runs, length, width).

        numbers: category numbers, of shape (runs, length, features).
        vectors: word vectors, of shape (runs, length, vector_width).
        """
        if self.training:  # dropping categories also trains the row for unknown ones
            numbers = numbers * (torch.rand(numbers.shape) > self.dropout)
        summed = self.table((numbers + self.offsets).flatten(0, -2))
        summed = summed.unflatten(0, numbers.shape[:-1])
        return summed if self.project is None else summed + self.project(vectors)


class NeuralMember:
    """The base class of the members that are torch networks. A subclass sets these attributes."""

    inputs: Inputs
    network: nn.Module
    network_class: type[nn.Module]
    shape: dict[str, int]  # the keyword arguments that `network_class` takes after the inputs
    epochs: int

    def optimize(
        self,
        batch_loss: Callable[[Tensor], Tensor],
        *,
        words: int,
        min_steps: int,
        length: int = RUN,
    ) -> None:
        """Train a new network on the CPU from a fixed seed, and leave the caller's seeds alone.

        batch_loss: gives the scalar loss of a batch of word indices, of shape (RUNS, length). Each
            row is a run that starts at a random word, and wraps round after the last.
        words: the number of training words.
        min_steps: the least number of steps, however few `epochs` would make.
        """
        steps = max(min_steps, self.epochs * words // (RUN * RUNS))
        with torch.random.fork_rng(devices=[]), torch.enable_grad():
            torch.default_generator.manual_seed(0)  # torch.manual_seed would seed each GPU too
            self.network = self.network_class(self.inputs, **self.shape).train()
            optimizer = torch.optim.AdamW(self.network.parameters(), LEARN_RATE, fused=True)
            for step in range(steps):
                schedule = min((step + 1) / 10, 1 - step / steps)
                optimizer.param_groups[0]["lr"] = LEARN_RATE * schedule
                optimizer.zero_grad()
                batch_loss(
                    (torch.randint(words, (RUNS, 1)) + torch.arange(length)) % words
                ).backward()
                optimizer.step()
        self.network.eval().requires_grad_(False)

    def to_bytes(self) -> bytes:
        """Serialise the known categories, the network's sizes and its weights."""
        weights = safetensors.torch.save(self.network.state_dict())
        return srsly.msgpack_dumps([asdict(self.inputs), self.shape, weights])

    def from_bytes(self, data: bytes) -> None:
        """Rebuild the network that `to_bytes` stored."""
        inputs, self.shape, weights = srsly.msgpack_loads(data)
        self.inputs = Inputs(**inputs)
        with torch.random.fork_rng(devices=[]):  # loading leaves the user's seed alone
            self.network = self.network_class(self.inputs, **self.shape)
        self.network.eval().requires_grad_(False).load_state_dict(safetensors.torch.load(weights))


def _column(docs: Documents, name: str) -> NDArray:
    """Return a feature's column as categories. A number becomes 0, 1, 2, or 3 for any more."""
    column = joined(docs, name)
    return column if is_category(column) else column.clip(0, 3).astype(numpy.uint64)

"""The neural sentencer: a multilayer perceptron over a window of word embeddings."""

from collections.abc import Sequence

import numpy
import torch
from torch import Tensor, nn

from ....evaluation.word_labels import f_score
from ..features import Features
from ..protocols import Floats, WordLabels
from .neural import Embedding, Inputs, NeuralMember

# Parts of the word do what fastText's subwords do in the paper.
FEATURES = ["word", "suffix", "first", "case", "paragraph_start", "pos", "tag"]
WIDTH = 32
HIDDEN = 96
RUN, RUNS = 32, 16  # a batch is this many runs of so many words
MIN_STEPS = 150


class _Network(nn.Module):
    def __init__(self, inputs: Inputs, *, window: int, n_labels: int) -> None:
        super().__init__()
        self.window = window
        self.embed = Embedding(inputs, WIDTH, dropout=0.1)
        self.layers = nn.Sequential(
            nn.Linear(window * WIDTH, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, n_labels)
        )

    def forward(self, numbers: Tensor, vectors: Tensor) -> Tensor:
        """Scores for all but the half window at each end."""
        embedded = nn.functional.dropout(self.embed(numbers, vectors), 0.2, self.training)
        return self.layers(embedded.unfold(1, self.window, 1).flatten(2))


class MLPMember(NeuralMember):
    def __init__(self, *, windows: Sequence[int], epochs: int) -> None:
        self.windows = windows
        self.epochs = epochs
        self.shape = {"window": windows[0]}

    def build(self) -> nn.Module:
        return _Network(self.inputs, **self.shape)

    def tune(
        self,
        docs: Sequence[Features],
        labels: Sequence[WordLabels],
        dev_docs: Sequence[Features],
        dev_labels: Sequence[WordLabels],
    ) -> None:
        def score(window: int) -> float:
            self.shape["window"] = window
            self.fit(docs, labels, max(gold.max() for gold in labels) + 1)
            return f_score(dev_labels, [self.predict(doc).argmax(1) for doc in dev_docs])

        if len(self.windows) > 1:
            self.shape["window"] = max(self.windows, key=score)

    def fit(self, docs: Sequence[Features], labels: Sequence[WordLabels], n_labels: int) -> None:
        self.inputs = Inputs.fit(FEATURES, docs)
        self.shape["n_labels"] = int(n_labels)
        numbers, vectors = self._padded(docs)
        half = self.shape["window"] // 2
        gold = torch.cat([self._pad(torch.from_numpy(part), -100) for part in labels])
        run = torch.arange(min(RUN + 2 * half, len(gold)))

        def batch_loss() -> Tensor:
            batch = (torch.randint(len(gold), (RUNS, 1)) + run) % len(gold)
            scores = self.network(numbers[batch], vectors[batch])
            targets = gold[batch[:, half : len(run) - half]]
            return nn.functional.cross_entropy(scores.flatten(0, 1), targets.flatten())

        steps = max(MIN_STEPS, self.epochs * len(gold) // (RUN * RUNS))
        self.optimize(batch_loss, steps=steps, rate=0.01)

    def predict(self, doc: Features) -> Floats:
        numbers, vectors = self._padded([doc])
        scores = self.network(numbers[None], vectors[None])[0]
        return numpy.asarray(scores.softmax(1))

    def _padded(self, docs: Sequence[Features]) -> tuple[Tensor, Tensor]:
        """Words with no known feature stand for the paper's <s> and </s>."""
        lengths = [len(doc) for doc in docs]
        numbers, vectors = (
            torch.cat([self._pad(part, 0) for part in rows.split(lengths)])
            for rows in (self.inputs.numbers(docs), self.inputs.vectors(docs))
        )
        return numbers, vectors

    def _pad(self, rows: Tensor, value: int) -> Tensor:
        margin = rows.new_full((self.shape["window"] // 2, *rows.shape[1:]), value)
        return torch.cat([margin, rows, margin])

"""GumDrop's neural sentencer: a multilayer perceptron over a window of word embeddings."""

from collections.abc import Sequence

import numpy
import torch
from torch import Tensor, nn

from ....evaluation.word_labels import f_score
from ..features import Documents, Features
from ..protocols import Floats, GoldLabels
from .neural import RUN, Embedding, Inputs, NeuralMember

# Parts of the word do what fastText's subwords do in the paper.
FEATURES = ["word", "suffix", "first", "case", "paragraph_start", "pos", "tag"]
WIDTH = 32
HIDDEN = 96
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
        """Score all but the half window at each end, from inputs as for `Embedding`.

        Returns logits of shape (runs, length - window + 1, labels).
        """
        embedded = nn.functional.dropout(self.embed(numbers, vectors), 0.2, self.training)
        return self.layers(embedded.unfold(1, self.window, 1).flatten(2))


class MLPMember(NeuralMember):
    """The member `spacy_rst.MLPMember.v1`.

    windows: the sizes of window to choose from, each an odd number of words.
    epochs: the number of passes over the training words.
    """

    network_class = _Network

    def __init__(self, *, windows: Sequence[int], epochs: int) -> None:
        self.windows = windows
        self.epochs = epochs
        self.shape = {"window": windows[0]}

    def tune(
        self, docs: Documents, labels: GoldLabels, dev_docs: Documents, dev_labels: GoldLabels
    ) -> None:
        """Choose the window that gives the best F1 on the dev documents."""

        def score(window: int) -> float:
            self.shape["window"] = window
            self.fit(docs, labels, max(gold.max() for gold in labels) + 1)
            return f_score(dev_labels, [self.predict(doc).argmax(1) for doc in dev_docs])

        if len(self.windows) > 1:
            self.shape["window"] = max(self.windows, key=score)

    def fit(self, docs: Documents, labels: GoldLabels, n_labels: int) -> None:
        """Train a new network on the cross-entropy of each word's label."""
        self.inputs = Inputs.fit(FEATURES, docs)
        self.shape["n_labels"] = int(n_labels)
        numbers, vectors = self._padded(docs)
        half = self.shape["window"] // 2
        gold = torch.cat([self._pad(torch.from_numpy(part), -100) for part in labels])
        length = min(RUN + 2 * half, len(gold))

        def batch_loss(batch: Tensor) -> Tensor:
            scores = self.network(numbers[batch], vectors[batch])
            targets = gold[batch[:, half : length - half]]
            return nn.functional.cross_entropy(scores.flatten(0, 1), targets.flatten())

        self.optimize(batch_loss, words=len(gold), min_steps=MIN_STEPS, length=length)

    def predict(self, doc: Features) -> Floats:
        """Return probabilities of shape (words, labels)."""
        numbers, vectors = self._padded([doc])
        scores = self.network(numbers[None], vectors[None])[0]
        return numpy.asarray(scores.softmax(1))

    def _padded(self, docs: Documents) -> tuple[Tensor, Tensor]:
        """Return the network's two inputs, with half a window of padding around each document.

        The padding is words with no known feature, which stand for the paper's <s> and </s>.
        """
        lengths = [len(doc) for doc in docs]
        numbers, vectors = (
            torch.cat([self._pad(part, 0) for part in rows.split(lengths)])
            for rows in (self.inputs.numbers(docs), self.inputs.vectors(docs))
        )
        return numbers, vectors

    def _pad(self, rows: Tensor, value: int) -> Tensor:
        margin = rows.new_full((self.shape["window"] // 2, *rows.shape[1:]), value)
        return torch.cat([margin, rows, margin])

"""GumDrop's recurrent segmenter and connective detector: a BiLSTM-CRF with a character CNN.

It reads across sentence starts, which are one of its features, so it can overrule a wrong one.
"""

import numpy
import torch
from scipy.special import softmax
from torch import Tensor, nn

from ..features import Documents, Features
from ..protocols import Floats, GoldLabels
from . import crf
from .neural import RUNS, Embedding, Inputs, NeuralMember

FEATURES = [
    *("word", "suffix", "case", "pos", "tag", "genre", "paragraph_start", "sentence_start"),
    *("dep", "head_bin", "clause", "head.pos", "opens.dep", "closes.dep", "opens.verbs"),
    "udpipe_parsed",
]
SPELLING = 4  # characters from each end of a word
ALPHABET = 2048  # code points share these rows
CHARACTER_WIDTH, SPELLING_WIDTH = 8, 16
MIN_STEPS = 250
DROPOUT = 0.4


class _Network(nn.Module):
    def __init__(self, inputs: Inputs, *, width: int, n_labels: int) -> None:
        super().__init__()
        self.embed = Embedding(inputs, width, dropout=0.25)
        self.characters = nn.Embedding(ALPHABET, CHARACTER_WIDTH)
        nn.init.normal_(self.characters.weight, std=0.1)
        self.trigrams = nn.Linear(3 * CHARACTER_WIDTH, SPELLING_WIDTH)
        self.lstm = nn.LSTM(width + SPELLING_WIDTH, width, bidirectional=True, batch_first=True)
        self.emit = nn.Linear(2 * width, n_labels)
        self.transitions = nn.Parameter(torch.zeros(n_labels, n_labels))

    def forward(self, numbers: Tensor, vectors: Tensor, spellings: Tensor) -> Tensor:
        """Return the CRF's emissions, of shape (runs, length, labels).

        numbers, vectors: as for `Embedding`.
        spellings: character ids of shape (runs, length, 2 * SPELLING).
        """
        characters = self.characters(spellings)
        trigrams = torch.cat([characters[:, :, i : i + 2 * SPELLING - 2] for i in range(3)], dim=3)
        spelt = self.trigrams(trigrams).max(2).values
        words = torch.cat([self.embed(numbers, vectors), spelt], dim=2)
        return self.emit(self._drop(self.lstm(self._drop(words))[0]))

    def _drop(self, runs: Tensor) -> Tensor:
        """Apply dropout with one mask for all the words of a run (Gal and Ghahramani 2016)."""
        mask = runs.new_ones(len(runs), 1, runs.shape[2])
        return runs * nn.functional.dropout(mask, DROPOUT, self.training)


class BiLSTMMember(NeuralMember):
    """The member `spacy_rst.BiLSTMMember.v1`.

    width: the width of the embeddings, and of each direction of the LSTM.
    epochs: the number of passes over the training words.
    best_paths: take the probabilities from so many best paths through each sentence. With None they
        are the marginals over all paths through the document.
    """

    network_class = _Network

    def __init__(self, *, width: int, epochs: int, best_paths: int | None) -> None:
        self.epochs = epochs
        self.best_paths = best_paths
        self.shape = {"width": width}

    def fit(self, docs: Documents, labels: GoldLabels, n_labels: int) -> None:
        """Train a new network on the CRF's negative log-likelihood."""
        self.inputs = Inputs.fit(FEATURES, docs)
        self.shape["n_labels"] = n_labels
        tensors = self._tensors(docs)
        gold = torch.from_numpy(numpy.concatenate(labels))

        def batch_loss(batch: Tensor) -> Tensor:
            emissions = self.network(*(tensor[batch] for tensor in tensors))
            return crf.negative_log_likelihood(emissions, self._transitions, gold[batch]) / RUNS

        self.optimize(batch_loss, words=len(gold), min_steps=MIN_STEPS)

    def predict(self, doc: Features) -> Floats:
        """Return probabilities of shape (words, labels)."""
        emissions = self.network(*(tensor[None] for tensor in self._tensors([doc])))[0]
        if self.best_paths is None:
            return crf.marginals(emissions, self._transitions).float().numpy()
        scores, transitions = emissions.numpy(), self._transitions.numpy()
        one_hot = numpy.eye(len(transitions))
        probabilities = numpy.empty_like(scores)
        for sentence in doc.sentences():
            paths, totals = crf.best_paths(scores[sentence], transitions, self.best_paths)
            probabilities[sentence] = numpy.tensordot(softmax(totals), one_hot[paths], 1)
        return probabilities

    @property
    def _transitions(self) -> Tensor:
        return self.network.get_parameter("transitions")

    def _tensors(self, docs: Documents) -> tuple[Tensor, Tensor, Tensor]:
        """Return the network's three inputs for the documents end to end, with one row a word."""
        ends = "".join(
            text[:SPELLING].ljust(SPELLING) + text[-SPELLING:].rjust(SPELLING)
            for doc in docs
            for text in doc.texts
        )
        code_points = numpy.frombuffer(ends.encode("utf-32-le"), "<i4").reshape(-1, 2 * SPELLING)
        spellings = torch.from_numpy(code_points % ALPHABET)
        return self.inputs.numbers(docs), self.inputs.vectors(docs), spellings

"""The network of the sentencer, the EDU segmenter and the connective tagger."""

from collections.abc import Sequence

import numpy
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad

from ..doc.words import Words
from .inventories import InventoryBias

SHAPES = 7  # the number of features that `_shapes` gives


class WordTaggerNetwork(nn.Module):
    """Labels each word by a convolution of width three over token vectors and word shapes.

    input_width: the width of the token vectors.
    labels: the number of labels.
    width: the width of the hidden layers.
    inventories: the names of the treebanks that it learns beside the default one.
    senses: the senses of connectives, which a linear layer scores from the token vectors alone.
    """

    def __init__(
        self,
        *,
        input_width: int,
        labels: int,
        width: int,
        dropout: float,
        inventories: Sequence[str] = (),
        senses: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self.inventory_bias = InventoryBias(inventories, input_width)
        self.project = nn.Linear(input_width, width)
        self.shapes = nn.Linear(SHAPES, width, bias=False)
        self.neighbours = nn.Linear(3 * width, width)
        self.output = nn.Linear(width, labels)
        self.dropout = nn.Dropout(dropout)
        self.sense_output = nn.Linear(input_width, len(senses)) if senses else None

    def forward(self, documents: Sequence[Words], vectors: Sequence[Tensor]) -> list[Tensor]:
        """Score each word's labels.

        Documents run one by one, so that no result depends on the batch, even in its last digits.

        vectors: for each document, a tensor of shape (tokens, input_width).
        Returns logits of shape (words, labels + senses) for each document.
        """
        return [self._logits(*pair) for pair in zip(documents, vectors, strict=True)]

    def _logits(self, words: Words, vectors: Tensor) -> Tensor:
        shapes = torch.as_tensor(_shapes(words), dtype=vectors.dtype, device=vectors.device)
        tokens = torch.as_tensor(words.tokens, device=vectors.device)
        shifted = self.inventory_bias(words.doc, vectors)
        hidden = self.dropout(gelu(self.project(shifted)[tokens] + self.shapes(shapes)))
        padded = pad(hidden, (0, 0, 1, 1))
        context = gelu(self.neighbours(torch.cat([padded[:-2], hidden, padded[2:]], dim=1)))
        logits = self.output(self.dropout(hidden + context))
        if self.sense_output is None:
            return logits
        return torch.cat([logits, self.sense_output(self.dropout(vectors))[tokens]], dim=1)


def _shapes(words: Words) -> numpy.ndarray:
    """Return flags of shape (words, SHAPES) for what an uncased encoder may not see.

    Three give the word's case. The others tell whether a space and whether a paragraph break comes
    before the word, and after it.
    """
    tests = str.islower, str.istitle, str.isupper
    cases = [numpy.fromiter(map(test, words.texts), bool, len(words)) for test in tests]
    before = words.space_before, words.paragraph_starts
    return numpy.column_stack([*cases, *before, *(numpy.roll(flags, -1) for flags in before)])

"""The head of the three taggers: a narrow convolution over token vectors and word shapes."""

from collections.abc import Sequence

import numpy
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad

from ..doc.words import Words
from .inventories import InventoryBias

SHAPES = 7  # see `_shapes`


class WordTaggerNetwork(nn.Module):
    def __init__(
        self,
        *,
        input_width: int,
        labels: int,
        width: int,
        dropout: float,
        inventories: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self.inventory_bias = InventoryBias(inventories, input_width)
        self.project = nn.Linear(input_width, width)
        self.shapes = nn.Linear(SHAPES, width, bias=False)
        self.neighbours = nn.Linear(3 * width, width)
        self.output = nn.Linear(width, labels)
        self.dropout = nn.Dropout(dropout)

    def forward(self, documents: Sequence[Words], vectors: Sequence[Tensor]) -> list[Tensor]:
        """Logits, a row a word. Documents go one by one, so none affects another's digits."""
        return [self._logits(*pair) for pair in zip(documents, vectors, strict=True)]

    def _logits(self, words: Words, vectors: Tensor) -> Tensor:
        shapes = torch.as_tensor(_shapes(words), dtype=vectors.dtype, device=vectors.device)
        tokens = torch.as_tensor(words.tokens, device=vectors.device)
        vectors = self.inventory_bias(words.doc, vectors)
        own = self.dropout(gelu(self.project(vectors)[tokens] + self.shapes(shapes)))
        padded = pad(own, (0, 0, 1, 1))
        context = gelu(self.neighbours(torch.cat([padded[:-2], own, padded[2:]], dim=1)))
        return self.output(self.dropout(own + context))


def _shapes(words: Words) -> numpy.ndarray:
    """What an uncased encoder that is blind to whitespace cannot see."""
    tests = str.islower, str.istitle, str.isupper
    cases = [numpy.fromiter(map(test, words.texts), bool, len(words)) for test in tests]
    before = words.space_before, words.paragraph_starts
    return numpy.column_stack([*cases, *before, *(numpy.roll(flags, -1) for flags in before)])

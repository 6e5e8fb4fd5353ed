"""A frozen encoder's token vectors, kept on disk so that each document is encoded once."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab
from torch import Tensor

from ..doc.record import pack_array
from ..doc.words import Words
from ..formats.output import write_whole
from ..ml.encoder.model import VECTOR_CACHE
from ..ml.encoder.shim import EncoderShim

PROBE_WORDS = 600  # more than any window holds, so that the windows' settings show too


class VectorCache:
    """Encodes the documents that it has not seen, and reads the others' vectors from `folder`.

    A file's name is a hash of the encoder's input, and of the encoder's vectors for a fixed text.
    So runs with different encoders may share a folder, even at the same time. The vectors are
    stored in half precision, and are always read back from the file, so a hit and a miss give equal
    values.
    """

    def __init__(self, folder: Path, encoder: EncoderShim) -> None:
        self.folder, self.encoder = folder, encoder
        probe = Doc(Vocab(), [str(number) for number in range(PROBE_WORDS)])
        self.encoder_digest = hashlib.sha256(self._stored_form(Words.of(probe))).hexdigest()

    def __call__(self, documents: list[Words]) -> list[Tensor]:
        """Return each document's vectors, of shape (tokens, width)."""
        arrays = map(self._vectors, documents)
        return [torch.from_numpy(array).to(self.encoder.device).float() for array in arrays]

    def _vectors(self, words: Words) -> numpy.ndarray:
        read = [words.doc.text, words.offsets.tolist(), words.tokens.tolist(), list(words.edits)]
        key = json.dumps([self.encoder_digest, *read, words.paragraph_starts.tolist()])
        path = self.folder / f"{hashlib.sha256(key.encode()).hexdigest()}.npy"
        if not path.exists():
            write_whole(path, self._stored_form(words))
        return numpy.load(path, allow_pickle=False)

    @torch.no_grad()
    def _stored_form(self, words: Words) -> bytes:
        (vectors,) = self.encoder.encode([words], is_train=False)
        return pack_array(vectors.cpu().half().numpy())


def encoder_names(nlp: Language) -> list[str]:
    """Return the names of the components whose model is a spacy_rst.Encoder."""
    shims = {name: getattr(getattr(c, "model", None), "shims", ()) for name, c in nlp.pipeline}
    return [name for name in shims if any(isinstance(s, EncoderShim) for s in shims[name])]


@contextmanager
def cached_vectors(nlp: Language, frozen: list[str], folder: Path) -> Iterator[None]:
    """Inside the block, make each encoder in `frozen` keep its vectors in `folder`."""
    encoders: list[Any] = [nlp.get_pipe(name) for name in encoder_names(nlp) if name in frozen]
    models = [encoder.model for encoder in encoders]
    try:
        for model in models:
            model.attrs[VECTOR_CACHE] = VectorCache(folder, model.shims[0])
        yield
    finally:
        for model in models:
            model.attrs.pop(VECTOR_CACHE, None)

"""Loading a job's model: the same one in every process, once, and with a bounded vocabulary."""

import hashlib
import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from spacy.language import Language

from .. import __version__
from ..errors import RstError
from ..pipeline.loading import CARD, load, load_bare, locate, use_gpu

MAX_PERMANENT_STRINGS = 200_000


@dataclass(frozen=True)
class Model:
    """A reference to a pipeline, from which any process can load it.

    name: the name of a bundled or installed model, or an absolute path.
    fingerprint: a hash of the model's files and of spacy-rst's version.
    gpu_id: the GPU to use, or -1 for the CPU.
    lang, inventory, precise: as for `spacy_rst.load`.
    """

    name: str
    fingerprint: str
    gpu_id: int
    lang: str | None = None
    inventory: str | None = None
    precise: bool = False

    @classmethod
    def named(cls, name: str, gpu_id: int = -1, **settings: Any) -> "Model":
        """Find a model by its name or folder and hash it. Raises RstError if there is none."""
        if locate(name) == Path(name):
            name = str(Path(name).resolve())
        return cls(name, _fingerprint(name), gpu_id, **settings)


@lru_cache(maxsize=1)
def load_pipeline(model: Model) -> Language:
    """Return the model's pipeline, which is loaded once in each process.

    Raises RstError if the files here do not have the model's fingerprint.
    """
    from ..ml.encoder.shim import EncoderShim
    from ..ml.shim import pipeline_shims

    if _fingerprint(model.name) != model.fingerprint:
        raise RstError(
            f"A worker's copy of {model.name} or of spacy-rst is not the one that this run began "
            "with. Install the same versions everywhere."
        )
    use_gpu(model.gpu_id)
    nlp = load(model.name, lang=model.lang, inventory=model.inventory, precise=model.precise)
    for shim in pipeline_shims(nlp):
        if isinstance(shim, EncoderShim):
            shim.backend()  # built now, so that a failure is not blamed on a document
    return nlp


@lru_cache(maxsize=1)
def load_tokenizer(model: Model) -> Language:
    """Return the model's pipeline without its components, to tokenise with."""
    return load_bare(model.name, model.lang)


def bounded_vocabulary(nlp: Language) -> AbstractContextManager[object]:
    """Return a context that frees the strings added within it, once the vocabulary is large.

    spaCy otherwise keeps every word that it meets. The first MAX_PERMANENT_STRINGS stay, since they
    include the common words. Docs that are made in the context must not outlive it.
    """
    return nlp.memory_zone() if len(nlp.vocab.strings) > MAX_PERMANENT_STRINGS else nullcontext()


def _fingerprint(name: str) -> str:
    """Hash the package's version and the model's files, except hidden ones and the model card."""
    folder = locate(name)
    digest = hashlib.sha256(__version__.encode())
    for path in sorted(folder.rglob("*"), key=Path.as_posix):
        below = path.relative_to(folder)
        is_hidden = any(part.startswith(".") for part in below.parts)
        if path.is_file() and not is_hidden and path.name != CARD:
            with path.open("rb") as file:
                content = hashlib.file_digest(file, "sha256").digest()
            digest.update(os.fsencode(below.as_posix()) + content)
    return digest.hexdigest()

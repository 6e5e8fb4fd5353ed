"""The model of a job: the same one in every process, loaded once, and never growing."""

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

LASTING_STRINGS = 200_000


@dataclass(frozen=True)
class Model:
    name: str  # means the same in any working folder
    fingerprint: str
    gpu_id: int
    lang: str | None = None
    inventory: str | None = None
    precise: bool = False

    @classmethod
    def named(cls, name: str, gpu_id: int = -1, **settings: Any) -> "Model":
        if locate(name) == Path(name):
            name = str(Path(name).resolve())
        return cls(name, _fingerprint(name), gpu_id, **settings)


@lru_cache(maxsize=1)
def pipeline_of(model: Model) -> Language:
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
            shim.backend()  # if this fails, no document is to blame
    return nlp


@lru_cache(maxsize=1)
def tokenizer_of(model: Model) -> Language:
    return load_bare(model.name, model.lang)


def bounded_vocabulary(nlp: Language) -> AbstractContextManager[object]:
    """Docs made in this context must not outlive it.

    spaCy keeps every word that it meets. The first ones stay, as they are the common ones.
    """
    return nlp.memory_zone() if len(nlp.vocab.strings) > LASTING_STRINGS else nullcontext()


def _fingerprint(name: str) -> str:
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

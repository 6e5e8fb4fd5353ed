"""Finding and loading trained pipelines."""

import os
from pathlib import Path

import spacy
from spacy.language import Language

from .. import factories  # noqa: F401  (registers the components, also in an uninstalled checkout)
from ..errors import RstError

MODELS = Path(__file__).parent.parent / "models"
ENCODER_VARIABLE = "SPACY_RST_ENCODER"


def load(model: str | Path = "en_rst_small", *, encoder: str | Path | None = None) -> Language:
    """Load a pipeline with all its discourse components.

    model: "en_rst_small", "en_rst_base", an installed pipeline package, or a pipeline's folder.
    encoder: a folder with the Hugging Face encoder that "en_rst_base" would otherwise download.
    """
    encoder = encoder or os.environ.get(ENCODER_VARIABLE)
    source = {"name": str(encoder), "revision": None}
    overrides = {f"components.transformer.model.{key}": value for key, value in source.items()}
    is_bundled = model in bundled_names()
    return spacy.load(locate(model), config=overrides if encoder and is_bundled else {})


def locate(model: str | Path) -> str | Path:
    """What `spacy.load` takes for this model."""
    if model in bundled_names():
        return MODELS / model
    if (Path(model) / "config.cfg").is_file():
        return Path(model)
    if isinstance(model, str) and model and spacy.util.is_package(model):
        return model
    raise RstError(
        f"There is no model {str(model)!r}. Name one of {', '.join(bundled_names())}, "
        "an installed pipeline package, or a folder that holds a trained pipeline."
    )


def bundled_names() -> list[str]:
    return sorted((path.parent.name for path in MODELS.glob("*/config.cfg")), reverse=True)


def use_gpu(gpu_id: int) -> None:
    """Call this before loading. A negative id means the CPU."""
    if gpu_id < 0:
        return
    try:
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise RstError(
            f"GPU {gpu_id} cannot be used: {error}. It needs a CUDA build of torch, and cupy. "
            "Leave out --gpu-id to run on the CPU."
        ) from error

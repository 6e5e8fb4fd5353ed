"""Finding and loading trained pipelines."""

import os
from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import RstError
from ..words import check_paragraphs

MODELS = Path(__file__).parent.parent / "models"
CARD = "README.md"  # in a model's folder
ENCODER_VARIABLE = "SPACY_RST_ENCODER"


def load(
    model: str | Path = "en_rst_small",
    *,
    encoder: str | Path | None = None,
    paragraphs: str = "auto",
) -> Language:
    """Load a pipeline with all its discourse components.

    model: "en_rst_small", "en_rst_base", an installed pipeline package, or a pipeline's folder.
    encoder: a folder with the Hugging Face encoder that a low-rank model would download.
    paragraphs: what ends a paragraph: "auto", "blank_lines", "line_breaks" or "none".
    """
    folder, encoder = locate(model), encoder or os.environ.get(ENCODER_VARIABLE)
    components = spacy.util.load_config(folder / "config.cfg")["components"]
    overrides: dict[str, str | None] = {}
    if encoder and components.get("transformer", {}).get("model", {}).get("rank"):
        overrides["components.transformer.model.name"] = str(encoder)
        overrides["components.transformer.model.revision"] = None
    if paragraphs != "auto":
        check_paragraphs(paragraphs)
        for name, settings in components.items():
            if "paragraphs" in settings:
                overrides[f"components.{name}.paragraphs"] = paragraphs
            elif (settings.get("model") or {}).get("@architectures") == "spacy_rst.Encoder.v1":
                overrides[f"components.{name}.model.paragraphs"] = paragraphs
    return spacy.load(folder, config=overrides)


def locate(model: str | Path) -> Path:
    """The folder that holds this model's config and weights."""
    if model in bundled_names():
        return MODELS / model
    places = [Path(model)]
    if isinstance(model, str) and model.isidentifier() and spacy.util.is_package(model):
        places += spacy.util.get_package_path(model).glob(f"{model}-*")
    for place in places:
        if (place / "config.cfg").is_file():
            return place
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

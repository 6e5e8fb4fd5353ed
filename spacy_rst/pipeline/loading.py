"""Finding and loading trained pipelines."""

import os
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language
from thinc.api import Config

from .._start import resting_collector
from ..doc.blocks import check_paragraphs
from ..errors import RstError
from ..ml.inventories import check_inventory
from ..text.languages import ANY_LANGUAGE, MULTILINGUAL, check_language
from .corrupt_files import naming_corrupt_files

MODELS = Path(__file__).parent.parent / "models"
CARD = "README.md"  # in a model's folder
ENCODER_VARIABLE = "SPACY_RST_ENCODER"


def load(
    model: str | Path = "en_rst_small",
    *,
    encoder: str | Path | None = None,
    paragraphs: str = "auto",
    lang: str | None = None,
    inventory: str | None = None,
    precise: bool = False,
) -> Language:
    """Load a pipeline with all its discourse components.

    model: "en_rst_small", "en_rst_base", "xx_rst_base", an installed package, or a folder.
    encoder: a folder with the Hugging Face encoder that a low-rank model would download.
    paragraphs: what ends a paragraph: "auto", "blank_lines", "line_breaks", "markdown" or "none".
    lang: the language whose tokenizer a multilingual model takes, such as "de".
    inventory: whose relations and EDUs a model of several treebanks gives, such as "pcc".
    precise: slower, and its trees hardly depend on the CPU.
    """
    encoder = encoder or os.environ.get(ENCODER_VARIABLE)
    with naming_corrupt_files(folder := locate(model)):
        config = spacy.util.load_config(folder / "config.cfg")
        components = config["components"]
    layout = None if check_paragraphs(paragraphs) == "auto" else paragraphs
    overrides = overrides_for(config, paragraphs=layout, inventory=inventory, precise=precise)
    if encoder and components.get("transformer", {}).get("model", {}).get("rank"):
        overrides["components.transformer.model.name"] = str(encoder)
        overrides["components.transformer.model.revision"] = None
    nlp = _load_in(lang, model, overrides)
    for _, component in nlp.pipeline:
        if hasattr(component, "inventories"):
            check_inventory(inventory, component.inventories)
    return nlp


def load_bare(model: str | Path, lang: str | None) -> Language:
    """The pipeline without its components, which is quick to load."""
    return _load_in(lang, model, {"nlp.pipeline": [], "nlp.disabled": []})


def _load_in(lang: str | None, model: str | Path, overrides: dict[str, Any]) -> Language:
    with naming_corrupt_files(folder := locate(model)):
        own_language = spacy.util.load_config(folder / "config.cfg")["nlp"]["lang"]
    if changes_language := _changes_language(model, own_language, lang):
        overrides = overrides | {"nlp.lang": check_language(str(lang))}
    # A bundled model's tokenizer is the one that its config has just built.
    is_built = changes_language or folder.parent == MODELS
    with naming_corrupt_files(folder), resting_collector():
        return spacy.load(folder, config=overrides, exclude=["tokenizer"] if is_built else [])


def overrides_for(config: Config, **settings: object) -> dict[str, Any]:
    """Each setting that is given, for our four components and for the encoder."""
    overrides = {}
    for name, component in config["components"].items():
        model = (component.get("model") or {}).get("@architectures")
        for key in filter(settings.get, settings):
            if component.keys() >= {"pretrained", "paragraphs"}:
                overrides[f"components.{name}.{key}"] = settings[key]
            elif model == "spacy_rst.Encoder.v1" and key != "inventory":
                overrides[f"components.{name}.model.{key}"] = settings[key]
    return overrides


def _changes_language(model: str | Path, own: str, lang: str | None) -> bool:
    if lang is None or check_language(lang) == own:
        return False
    if own != ANY_LANGUAGE:
        raise RstError(
            f"{str(model)!r} is a model for the language {own!r}. For {lang!r}, use {MULTILINGUAL}."
        )
    return True


def model_for(lang: str | None, inventory: str | None = None) -> str:
    """The bundled model to use where none is named."""
    return MULTILINGUAL if inventory or (lang and check_language(lang) != "en") else "en_rst_small"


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
        if not torch.cuda.is_available():  # thinc looks at cupy alone, and takes any id on a Mac
            raise ValueError("torch finds no CUDA device")
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise RstError(
            f"GPU {gpu_id} cannot be used: {error}. It needs an NVIDIA GPU and spacy-rst[cuda]. "
            "Leave out --gpu-id to run on the CPU."
        ) from error

"""Finding and loading trained pipelines."""

import os
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language
from thinc.api import Config

from .._start import paused_gc
from ..doc.blocks import check_paragraphs
from ..errors import RstError
from ..ml.inventories import check_inventory
from ..text.languages import ANY_LANGUAGE, MULTILINGUAL, check_language
from .cleaner import upgrade_cleaner
from .corrupt_files import naming_corrupt_files

MODELS = Path(__file__).parent.parent / "models"
DEFAULT_MODEL = "en_rst_small"
CARD = "README.md"  # the model card, in a model's folder
ENCODER_VARIABLE = "SPACY_RST_ENCODER"


def load(
    model: str | Path = DEFAULT_MODEL,
    *,
    encoder: str | Path | None = None,
    paragraphs: str = "auto",
    lang: str | None = None,
    inventory: str | None = None,
    precise: bool = False,
) -> Language:
    """Load a trained pipeline with all its discourse components.

    model: "en_rst_small", "en_rst_base", "xx_rst_base", an installed package, or a folder.
    encoder: a folder with the Hugging Face encoder that a low-rank model would otherwise download.
        The default is the environment variable SPACY_RST_ENCODER.
    paragraphs: what ends a paragraph: "auto", "blank_lines", "line_breaks", "markdown" or "none".
    lang: the language whose tokenizer a multilingual model takes, such as "de".
    inventory: the treebank whose relations and EDUs a model of several gives, such as "pcc".
    precise: run the encoder in full precision. It is slower, and its trees hardly depend on the
        CPU.
    Raises RstError if the model is missing or corrupt, or does not support a setting's value.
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
    nlp = _load_for_language(lang, model, overrides)
    upgrade_cleaner(nlp)
    for _, component in nlp.pipeline:
        if getattr(component, "is_trainable", False) and hasattr(component, "inventories"):
            check_inventory(inventory, component.inventories)
    return nlp


def load_bare(model: str | Path, lang: str | None) -> Language:
    """Load a pipeline's vocabulary and tokenizer without its components, which is quick."""
    return _load_for_language(lang, model, {"nlp.pipeline": [], "nlp.disabled": []})


def _load_for_language(lang: str | None, model: str | Path, overrides: dict[str, Any]) -> Language:
    """Load a pipeline with config overrides. A multilingual one gets the tokenizer of `lang`."""
    with naming_corrupt_files(folder := locate(model)):
        model_lang = spacy.util.load_config(folder / "config.cfg")["nlp"]["lang"]
    changes_language = lang is not None and check_language(lang) != model_lang
    if changes_language and model_lang != ANY_LANGUAGE:
        raise RstError(
            f"{str(model)!r} is a model for the language {model_lang!r}. "
            f"For {lang!r}, use {MULTILINGUAL}."
        )
    if changes_language:
        overrides = overrides | {"nlp.lang": check_language(str(lang))}
    # The stored tokenizer is not read if it is another language's, or if it is a bundled model's,
    # which equals the one that the config builds.
    is_built = changes_language or folder.parent == MODELS
    with naming_corrupt_files(folder), paused_gc():
        return spacy.load(folder, config=overrides, exclude=["tokenizer"] if is_built else [])


def overrides_for(config: Config, **settings: object) -> dict[str, Any]:
    """Return the config overrides that apply the settings to our components and our encoder.

    A setting that is None or False is left as the config has it.
    """
    overrides = {}
    for name, component in config["components"].items():
        model = (component.get("model") or {}).get("@architectures")
        for key in filter(settings.get, settings):
            if component.keys() >= {"pretrained", "paragraphs"}:
                overrides[f"components.{name}.{key}"] = settings[key]
            elif model == "spacy_rst.Encoder.v1" and key != "inventory":
                overrides[f"components.{name}.model.{key}"] = settings[key]
    return overrides


def model_for(lang: str | None, inventory: str | None = None) -> str:
    """Return the name of the bundled model to use when the user has named none."""
    return MULTILINGUAL if inventory or (lang and check_language(lang) != "en") else DEFAULT_MODEL


def locate(model: str | Path) -> Path:
    """Return the folder with a model's config and weights, or raise RstError if there is none.

    model: the name of a bundled model or of an installed package, or a folder.
    """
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


def state_of(model: str | Path) -> Hashable:
    """Return a value that changes whenever a model's files do, without reading them.

    A model that does not exist has only its name, so that the error comes when it is loaded.
    """
    try:
        folder = locate(model).resolve()
    except RstError:
        return model
    states = ((path, path.stat()) for path in sorted(folder.rglob("*")) if path.is_file())
    return tuple((path, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in states)


def bundled_names() -> list[str]:
    """Return the names of the models that come with the package."""
    return sorted((path.parent.name for path in MODELS.glob("*/config.cfg")), reverse=True)


def use_gpu(gpu_id: int) -> None:
    """Make the models that are loaded from now on run on this GPU. A negative id does nothing.

    Raises RstError if the GPU cannot be used.
    """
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

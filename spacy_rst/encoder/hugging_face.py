"""Encoders from the Hugging Face hub or a folder. Only this file imports `transformers`."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from threading import RLock
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from ..errors import RstError
from .bert import Bert, is_bert

_building = RLock()  # transformers patches torch's initialisers for all threads while it builds


def fetch_description(name: str, revision: str | None, layers: int | None = None) -> dict[str, Any]:
    """What `build_network` and the tokenizer need, as JSON, to work with no further download."""
    from transformers import AutoTokenizer

    with _fetching(name):
        config = _config(name, revision, layers).to_dict()
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    config.pop("_name_or_path", None)
    config["id2label"] = config["label2id"] = None
    return {"config": config, "tokenizer": tokenizer.backend_tokenizer.to_str()}


def fetch_weights(name: str, revision: str | None, layers: int | None = None) -> dict[str, Tensor]:
    with _fetching(name):
        config = json.loads(_file(name, revision, "config.json").read_bytes())
        if is_bert(config):
            config["num_hidden_layers"] = min(layers or 999, config["num_hidden_layers"])
            stored = load_file(_file(name, revision, "model.safetensors"))
            return _bert_weights(stored, config)
        from transformers import AutoModel

        with _building, _quietly():
            network = AutoModel.from_pretrained(
                name,
                revision=revision,
                config=_config(name, revision, layers),
                use_safetensors=True,
                dtype=torch.float32,
            )
    return _without_pooler(network).state_dict()


def build_network(config: dict[str, Any], *, random_weights: bool = False) -> Any:
    """Unless `random_weights` is set, the weights are left for the caller to load."""
    if is_bert(config) and not random_weights:
        return Bert(config)
    from transformers import AutoConfig, AutoModel
    from transformers.initialization import no_init_weights

    # On a CPU, attention dropout is dear, and the fused kernel's backward pass dearer still.
    settings = AutoConfig.for_model(**{**config, "attention_probs_dropout_prob": 0.0})
    with _building, nullcontext() if random_weights else no_init_weights():
        network = AutoModel.from_config(settings, dtype=torch.float32, attn_implementation="eager")
    return _without_pooler(network)


def _file(name: str, revision: str | None, file: str) -> Path:
    if Path(name).is_dir():
        return Path(name, file)
    return Path(hf_hub_download(name, file, revision=revision))


def _bert_weights(stored: dict[str, Tensor], config: dict[str, Any]) -> dict[str, Tensor]:
    """A checkpoint may have a task's head around it, and TensorFlow's names in its norms."""
    found = {
        re.sub(r"^(bert|roberta)\.", "", key)
        .replace(".gamma", ".weight")
        .replace(".beta", ".bias"): weight
        for key, weight in stored.items()
    }
    wanted = Bert({"layer_norm_eps": 1e-12, **config}).state_dict()
    if missing := wanted.keys() - found.keys():
        raise ValueError(f"it has no weight {min(missing)}.")
    return {key: found[key].float() for key in wanted}


def _config(name: str, revision: str | None, layers: int | None) -> Any:
    from transformers import AutoConfig

    config = AutoConfig.from_pretrained(name, revision=revision)
    if layers is not None:
        config.num_hidden_layers = min(layers, config.num_hidden_layers)
    return config


def _without_pooler(network: Any) -> nn.Module:
    network.pooler = None
    return network


@contextmanager
def _quietly() -> Iterator[None]:
    """transformers would draw a bar, and list the language-model head that we do not want."""
    from transformers.utils import logging

    verbosity, has_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if has_bars:
            logging.enable_progress_bar()


@contextmanager
def _fetching(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        raise RstError(
            f"Cannot load the encoder {name!r}: {_cause(error)} You can put its files in a folder. "
            "To load a model with spacy-rst, name that in the `encoder` setting or the environment "
            "variable SPACY_RST_ENCODER. To train one, or to use spacy.load, make it the encoder's "
            "`name` in the config."
        ) from error


def _cause(error: BaseException) -> str:
    """The libraries report a refusal by the hub as a lack of network, or as a missing file."""
    link: BaseException | None = error
    while link:
        status = getattr(getattr(link, "response", None), "status_code", 0)
        if status == 429 or status >= 500:
            return f"the hub is busy (HTTP {status}). Try again later."
        if status == 403:
            return "the hub, or a proxy before it, refuses access (HTTP 403)."
        link = link.__cause__ or link.__context__
    return str(error).partition("\n")[0]

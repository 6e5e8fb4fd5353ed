"""Loads encoders from the Hugging Face hub or a folder. Only this file imports `transformers`."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import RLock
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from ...errors import RstError
from .bert import Bert, is_bert, position_offset
from .downloads import encoder_file, explaining_failure, is_folder, weight_files

UNDECODABLE = (SafetensorError, json.JSONDecodeError, UnicodeDecodeError)

_building = RLock()  # transformers patches torch's initialisers for all threads while it builds


def fetch_description(name: str, revision: str | None, layers: int | None = None) -> dict[str, Any]:
    """Return an encoder's "config" and "tokenizer", in a form that can be stored as JSON.

    `build_network` and `PieceTokenizer` need no further download with these.

    layers: keep at most so many layers, the lowest.
    Raises RstError if the files cannot be downloaded or read.
    """
    from transformers import AutoTokenizer

    with explaining_failure(name):
        config = _config(name, revision, layers).to_dict()
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    config.pop("_name_or_path", None)
    config["id2label"] = config["label2id"] = None
    config["position_offset"] = position_offset(config)
    return {"config": config, "tokenizer": tokenizer.backend_tokenizer.to_str()}


def fetch_weights(
    name: str, revision: str | None, layers: int | None = None, *, force: bool = False
) -> dict[str, Tensor]:
    """Return the state dict of the encoder's lowest `layers`, or of all, in 32-bit floats.

    A BERT's weights are mapped from their file, and are read only when they are used. Files from
    the hub are downloaded again if `force` is set, or if the cached ones cannot be decoded.
    Raises RstError if the files cannot be downloaded or read.
    """
    try:
        with explaining_failure(name, force=force):
            config, stored = _read_checkpoint(name, revision, force=force)
    except RstError as error:
        if force or is_folder(name) or not isinstance(error.__cause__, UNDECODABLE):
            raise
        return fetch_weights(name, revision, layers, force=True)
    with explaining_failure(name):
        if is_bert(config):
            config["num_hidden_layers"] = min(layers or 999, config["num_hidden_layers"])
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
    """Build the torch module for an encoder's config: our `Bert` if possible, or transformers'.

    random_weights: initialise the weights. Otherwise the caller must load them.
    """
    if is_bert(config) and not random_weights:
        return Bert(config)
    from transformers import AutoConfig, AutoModel
    from transformers.initialization import no_init_weights

    # On a CPU, attention dropout is dear, and the fused kernel's backward pass dearer still.
    settings = AutoConfig.for_model(**{**config, "attention_probs_dropout_prob": 0.0})
    with _building, nullcontext() if random_weights else no_init_weights():
        network = AutoModel.from_config(settings, dtype=torch.float32, attn_implementation="eager")
    return _without_pooler(network)


def _read_checkpoint(
    name: str, revision: str | None, *, force: bool
) -> tuple[dict[str, Any], dict[str, Tensor]]:
    config = json.loads(encoder_file(name, revision, "config.json", force=force).read_bytes())
    shards = [load_file(path) for path in weight_files(name, revision, force=force)]
    return config, {key: weight for shard in shards for key, weight in shard.items()}


def _bert_weights(stored: dict[str, Tensor], config: dict[str, Any]) -> dict[str, Tensor]:
    """Pick a checkpoint's weights for `Bert`, under that class's names.

    A checkpoint may have a task's head around the encoder, and TensorFlow's names in its norms.
    """
    renamed = {
        re.sub(r"^(bert|roberta)\.", "", key)
        .replace(".gamma", ".weight")
        .replace(".beta", ".bias"): weight
        for key, weight in stored.items()
    }
    expected = Bert({"layer_norm_eps": 1e-12, **config}).state_dict()
    if missing := expected.keys() - renamed.keys():
        raise ValueError(f"it has no weight {min(missing)}.")
    return {key: renamed[key].float() for key in expected}


def _config(name: str, revision: str | None, layers: int | None) -> Any:
    from transformers import AutoConfig

    config = AutoConfig.from_pretrained(name, revision=revision)
    if layers is not None and layers < config.num_hidden_layers:
        # Some settings have an entry for each layer, such as ModernBERT's `layer_types`.
        for key, value in config.to_dict().items():
            if isinstance(value, list | tuple) and len(value) == config.num_hidden_layers:
                setattr(config, key, value[:layers])
        config.num_hidden_layers = layers
    return config


def _without_pooler(network: Any) -> nn.Module:
    network.pooler = None
    return network


@contextmanager
def _quietly() -> Iterator[None]:
    """Stop transformers from drawing a bar and from listing the unused language-model head."""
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

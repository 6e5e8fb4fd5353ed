"""Encoders from the Hugging Face hub or a folder. Only this file imports `transformers`."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import RLock
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from ..errors import RstError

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
    from transformers import AutoModel

    with _building, _fetching(name):
        config = _config(name, revision, layers)
        network = AutoModel.from_pretrained(
            name, revision=revision, config=config, use_safetensors=True, dtype=torch.float32
        )
    return _without_pooler(network).state_dict()


def build_network(config: dict[str, Any], *, random_weights: bool = False) -> Any:
    """Unless `random_weights` is set, the weights are left for the caller to load."""
    from transformers import AutoConfig, AutoModel
    from transformers.initialization import no_init_weights

    # On a CPU, attention dropout is dear, and the fused kernel's backward pass dearer still.
    settings = AutoConfig.for_model(**{**config, "attention_probs_dropout_prob": 0.0})
    with _building, nullcontext() if random_weights else no_init_weights():
        network = AutoModel.from_config(settings, dtype=torch.float32, attn_implementation="eager")
    return _without_pooler(network)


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
def _fetching(name: str) -> Iterator[None]:
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it would list the language-model head that we do not want
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        raise RstError(
            f"Cannot load the encoder {name!r}: {_cause(error)} You can put its files in a folder. "
            "To load a model with spacy-rst, name that in the `encoder` setting or the environment "
            "variable SPACY_RST_ENCODER. To train one, or to use spacy.load, make it the encoder's "
            "`name` in the config."
        ) from error
    finally:
        logging.set_verbosity(verbosity)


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

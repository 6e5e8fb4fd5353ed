"""Weights that compute the same vectors, but lose less in int8.

A few of RoBERTa's channels are large for every token, and take up the range of a token's 8 bits.
A constant taken from a layer norm's bias, and given back in the biases that read it, removes them
(channel-wise shifting; Wei et al. 2023, "Outlier Suppression+").
"""

from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch import Tensor

from .bert import Bert, Config
from .network import EncoderNetwork

PROBE_PIECES = 32


def centred_weights(
    config: Config, weights: Mapping[str, Tensor], probe: Tensor
) -> dict[str, Tensor]:
    """Centre the weights of a plain BERT on the medians that its norms give for the `probe` ids."""
    with torch.random.fork_rng(devices=[]):  # building it leaves the user's seed alone
        transformer = Bert(config)
    transformer.load_state_dict(weights, assign=True)
    medians, centred = _norm_medians(transformer, probe), dict(weights)
    for norm, readers, residual in _norm_uses(config["num_hidden_layers"]):
        shift = medians[norm].round()  # whole, so that a machine's last digits do not matter
        centred[f"{norm}.bias"] = centred[f"{norm}.bias"] - shift
        centred[f"{residual}.bias"] = centred[f"{residual}.bias"] + shift
        for reader in readers:
            returned = (weights[f"{reader}.weight"] * shift).sum(1)
            centred[f"{reader}.bias"] = centred[f"{reader}.bias"] + returned
    return centred


def probe_ids(network: EncoderNetwork) -> Tensor:
    """A window of pieces from all over the vocabulary, which favours no text or language."""
    length = min(PROBE_PIECES, network.window)
    ids = torch.arange(length) * network.transformer.get_input_embeddings().num_embeddings // length
    ids[0], ids[-1] = network.tokenizer.opening, network.tokenizer.closing
    return ids


def _norm_uses(layers: int) -> Iterator[tuple[str, list[str], str]]:
    """Each norm but the last, the linear layers that read it, and the one it is added to."""
    norm = "embeddings.LayerNorm"
    for index in range(layers):
        name = f"encoder.layer.{index}"
        projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        yield norm, projections, f"{name}.attention.output.dense"
        norm = f"{name}.attention.output.LayerNorm"
        yield norm, [f"{name}.intermediate.dense"], f"{name}.output.dense"
        norm = f"{name}.output.LayerNorm"


@torch.no_grad()
def _norm_medians(transformer: Any, probe: Tensor) -> dict[str, Tensor]:
    names = {m: name for name, m in transformer.named_modules() if name.endswith("LayerNorm")}
    medians = {}

    def note(module: Any, _: Any, output: Tensor) -> None:
        medians[names[module]] = output[0].median(0).values

    for module in names:
        module.register_forward_hook(note)
    transformer.eval()(probe[None])
    return medians

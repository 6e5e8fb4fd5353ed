"""Rewrites an encoder's biases so that it computes the same vectors, but loses less in int8.

A few of RoBERTa's channels are large for every token, and take up the range of a token's 8 bits.
Channel-wise shifting (Wei et al. 2023, "Outlier Suppression+") subtracts a constant from a layer
norm's bias, and adds it back in the biases of the layers that use the norm's output.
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
    """Return a plain BERT's weights, shifted so that each norm's output has medians near 0.

    probe: the piece ids, of shape (length,), on which the medians are measured.
    """
    with torch.random.fork_rng(devices=[]):  # building it leaves the user's seed alone
        transformer = Bert(config)
    transformer.load_state_dict(weights, assign=True)
    medians, centred = _norm_medians(transformer, probe), dict(weights)
    for norm, readers, residual in _norm_uses(config["num_hidden_layers"]):
        shift = medians[norm].round()  # whole, so that a machine's last digits do not matter
        centred[f"{norm}.bias"] = centred[f"{norm}.bias"] - shift
        centred[f"{residual}.bias"] = centred[f"{residual}.bias"] + shift
        for reader in readers:
            compensation = (weights[f"{reader}.weight"] * shift).sum(1)
            centred[f"{reader}.bias"] = centred[f"{reader}.bias"] + compensation
    return centred


def probe_ids(network: EncoderNetwork) -> Tensor:
    """Return piece ids of shape (length,) from all over the vocabulary, to favour no language."""
    length = min(PROBE_PIECES, network.window)
    ids = torch.arange(length) * network.transformer.get_input_embeddings().num_embeddings // length
    ids[0], ids[-1] = network.tokenizer.opening, network.tokenizer.closing
    return ids


def _norm_uses(layers: int) -> Iterator[tuple[str, list[str], str]]:
    """Yield where the output of each layer norm but the last goes, by the layers' names.

    Each item has the norm, the linear layers that read its output, and the linear layer to whose
    result that output is added as the residual.
    """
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
    """Return the medians of each norm's output over the probe, of shape (width,), by its name."""
    names = {m: name for name, m in transformer.named_modules() if name.endswith("LayerNorm")}
    medians = {}

    def record(module: Any, _: Any, output: Tensor) -> None:
        medians[names[module]] = output[0].median(0).values

    for module in names:
        module.register_forward_hook(record)
    transformer.eval()(probe[None])
    return medians

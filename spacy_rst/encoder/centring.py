"""Weights that compute the same vectors, but lose less in int8.

A few of RoBERTa's channels are large for every token, and take up the range of a token's 8 bits.
A constant taken from a layer norm's bias, and given back in the biases that read it, removes them
(channel-wise shifting; Wei et al. 2023, "Outlier Suppression+").
"""

from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch import Tensor

from .network import EncoderNetwork

PROBE_PIECES = 32


def centred_weights(network: EncoderNetwork, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """`weights` are those of the network's transformer, which must have BERT's layers."""
    medians, centred = _norm_medians(network.transformer, _probe(network)), dict(weights)
    for norm, readers, residual in _norm_uses(network.depth):
        shift = medians[norm].round()  # whole, so that a machine's last digits do not matter
        centred[f"{norm}.bias"] = centred[f"{norm}.bias"] - shift
        centred[f"{residual}.bias"] = centred[f"{residual}.bias"] + shift
        for reader in readers:
            returned = (weights[f"{reader}.weight"] * shift).sum(1)
            centred[f"{reader}.bias"] = centred[f"{reader}.bias"] + returned
    return centred


def _probe(network: EncoderNetwork) -> Tensor:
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

    hooks = [module.register_forward_hook(note) for module in names]
    try:
        transformer.eval()(probe[None])
    finally:
        for hook in hooks:
            hook.remove()
    return medians

"""Structured pruning of a BERT encoder: whole feed-forward units and attention heads are removed.

The method is the Optimal Brain Surgeon (Hassibi and Stork 1993), applied to one linear layer at a
time, as in ZipLM (Kurtić, Frantar and Alistarh 2023). It removes the inputs of a sublayer's output
matrix that the others can best stand in for, and refits the rest by least squares.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ...doc.words import Words
from ...errors import RstError
from .bert import head_width, is_bert
from .low_rank import merge_updates
from .shim import EncoderShim

DAMPING = 0.01  # of the mean variance; it keeps a rare unit from getting a huge weight
PROJECTIONS = [f"attention.self.{part}" for part in ("query", "key", "value")]


@dataclass
class Moments:
    """The running sums that give the mean and the covariance of a linear layer's inputs."""

    count: int = 0
    sums: Any = 0.0
    products: Any = 0.0

    def add(self, inputs: Tensor) -> None:
        """Count inputs of shape (windows, length, inputs)."""
        rows = inputs.flatten(0, -2).float()
        self.count += len(rows)
        self.sums += rows.sum(0).double()
        self.products += (rows.T @ rows).double()

    @property
    def mean(self) -> Tensor:
        """The inputs' mean, of shape (inputs,)."""
        return self.sums / self.count

    @property
    def covariance(self) -> Tensor:
        """The inputs' covariance, of shape (inputs, inputs)."""
        return self.products / self.count - self.mean.outer(self.mean)


def prune(
    shim: EncoderShim, documents: Sequence[Words], *, units: int | None, heads: int | None
) -> None:
    """Make every layer of an encoder thinner, so that its vectors change as little as they can.

    documents: the text on which the activations are measured.
    units, heads: how many feed-forward units and attention heads each layer keeps. None keeps all.
    Raises RstError if the encoder is not a BERT, or cannot keep so many.
    """
    config = shim.cfg["config"]
    if not is_bert(config):
        raise RstError("Only a BERT or RoBERTa encoder can be pruned.")
    units = _checked(units, config["intermediate_size"], "feed-forward units")
    heads = _checked(heads, config["num_attention_heads"], "attention heads")
    moments = _measure_inputs(shim, documents)
    weights = merge_updates(shim.network.transformer.state_dict())
    sublayers = [
        (["intermediate.dense"], "output.dense", 1, units),
        (PROJECTIONS, "attention.output.dense", head_width(config), heads),
    ]
    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{index}"
        for writers, reader, group, keep in sublayers:
            weight, bias = (f"{layer}.{reader}.{part}" for part in ("weight", "bias"))
            kept, weights[weight], weights[bias] = without_inputs(
                weights[weight], weights[bias], moments[f"{layer}.{reader}"], group=group, keep=keep
            )
            for name in (f"{layer}.{w}.{part}" for w in writers for part in ("weight", "bias")):
                weights[name] = weights[name][kept]
    sizes = {"intermediate_size": units, "num_attention_heads": heads}
    shim.replace_network({**config, **sizes, "head_width": head_width(config)}, weights)


def without_inputs(
    weight: Tensor, bias: Tensor, moments: Moments, *, group: int, keep: int
) -> tuple[Tensor, Tensor, Tensor]:
    """Remove groups of a linear layer's inputs one by one, each time the one that is missed least.

    With C as the inverse covariance, removing the group G adds tr(W[:,G] C[G,G]⁻¹ W[:,G]ᵀ) to the
    squared error, once W has become W - W[:,G] C[G,G]⁻¹ C[G,:].

    weight, bias: of shapes (outputs, inputs) and (outputs,).
    group: how many neighbouring inputs stay or go together.
    keep: how many groups stay.
    Returns a flag for each input that stays, and the new weight and bias.
    """
    covariance, refitted = moments.covariance, weight.double().clone()
    covariance.diagonal().add_(DAMPING * covariance.diagonal().mean() + 1e-12)
    inverse, count = covariance.inverse(), weight.shape[1] // group
    is_kept = torch.ones(count, dtype=torch.bool, device=weight.device)
    for _ in range(count - keep):
        left = is_kept.nonzero()[:, 0]
        blocks = inverse.reshape(count, group, count, group)[left, :, left].inverse()
        columns = refitted.unflatten(1, (count, group))
        products = torch.einsum("oci,ocj->cij", columns, columns)[left]
        least = int((products * blocks).sum((1, 2)).argmin())
        gone = slice(int(left[least]) * group, (int(left[least]) + 1) * group)
        step = blocks[least] @ inverse[gone]
        refitted.addmm_(refitted[:, gone].clone(), step, alpha=-1)
        inverse.addmm_(inverse[:, gone].clone(), step, alpha=-1)
        is_kept[left[least]] = False
    kept = is_kept.repeat_interleave(group)
    shift = weight.double() @ moments.mean - refitted[:, kept] @ moments.mean[kept]
    return kept, refitted[:, kept].float(), bias + shift.float()


def _checked(wanted: int | None, present: int, name: str) -> int:
    if wanted is not None and not 0 < wanted <= present:
        raise RstError(f"Each layer has {present} {name}, so keep from 1 to {present} of them.")
    return wanted or present


@torch.no_grad()
def _measure_inputs(shim: EncoderShim, documents: Sequence[Words]) -> dict[str, Moments]:
    """Encode the documents, and return the moments of each output matrix's inputs by its name."""
    if not any(map(len, documents)):
        raise RstError("There is no text to measure the encoder's activations on.")
    network = shim.network.eval()
    readers = {n: m for n, m in network.transformer.named_modules() if n.endswith("output.dense")}
    moments = {name: Moments() for name in readers}

    def record(name: str, _: object, inputs: tuple[Tensor]) -> None:
        with torch.autocast(network.device.type, enabled=False):
            moments[name].add(*inputs)

    hooks = [m.register_forward_pre_hook(partial(record, name)) for name, m in readers.items()]
    for words in documents:
        network([words])
    for hook in hooks:
        hook.remove()
    return moments

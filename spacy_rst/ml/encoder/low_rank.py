"""Low-rank updates to linear layers (LoRA; Hu et al. 2021).

The pretrained matrix W stays fixed, and only two thin factors U and D learn. U starts at zero, so
training starts from the pretrained network's function.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

SCALE = 2.0


class _NumpyProduct(torch.autograd.Function):
    """Computes x Wᵀ for a fixed W in NumPy, whose BLAS is faster than torch's on AMD's CPUs."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor) -> Tensor:
        """Multiply `inputs`, of shape (rows, in), by a `weight` of shape (out, in)."""
        ctx.weight = weight.numpy()
        return torch.from_numpy(inputs.detach().numpy() @ ctx.weight.T)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        """Turn the outputs' gradient, of shape (rows, out), into that of the inputs."""
        return torch.from_numpy(gradients[0].numpy() @ ctx.weight), None


class LowRankLinear(nn.Module):
    """A linear layer with a low-rank update: y = x (W + SCALE U D)ᵀ + b.

    W and b are those of `layer`. U is `up`, of shape (out, rank), and D is `down`, of shape
    (rank, in). With rank 0 there is no update, and the layer only gains the faster product for a
    fixed W.
    """

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight.requires_grad_(False), layer.bias
        self.rank = rank
        if rank:
            # It is drawn on the CPU, so that loading a model leaves a GPU's generator alone.
            down = torch.empty(rank, layer.in_features).normal_(std=layer.in_features**-0.5)
            self.down = nn.Parameter(down.to(layer.weight))
            self.up = nn.Parameter(layer.weight.new_zeros(layer.out_features, rank))
        self._cast_weight: Tensor | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        """Map inputs of shape (..., in) to outputs of shape (..., out)."""
        rows, device = inputs.flatten(0, -2), inputs.device
        if torch.is_autocast_enabled(device.type):
            rows = rows.to(torch.get_autocast_dtype(device.type))
        outputs = self._frozen_output(rows)
        if self.rank:
            outputs.addmm_(linear(rows, self.down), self.up.T.to(rows.dtype), alpha=SCALE)
        return outputs.unflatten(0, inputs.shape[:-1])

    def _frozen_output(self, rows: Tensor) -> Tensor:
        cast = self._cast_weight  # autocast would cast a fixed weight anew at every call
        if cast is None or (cast.dtype, cast.device) != (rows.dtype, rows.device):
            cast = self._cast_weight = self.weight.detach().to(rows.dtype)
        # With more threads, the two libraries' pools would compete.
        if rows.is_cpu and rows.dtype == torch.float32 and torch.get_num_threads() == 1:
            product = _NumpyProduct.apply(rows, cast)
            return product if self.bias is None else product.add_(self.bias)
        return linear(rows, cast, self.bias)


def attach_updates(network: nn.Module, rank: int) -> None:
    """Replace each of the network's plain linear layers by a `LowRankLinear` of this rank."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear):
            network.set_submodule(name, LowRankLinear(layer, rank))


def has_updates(weights: dict[str, Tensor]) -> bool:
    """Tell whether a state dict holds low-rank factors."""
    return any(name.endswith(".up") for name in weights)


def merge_updates(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Add each update to its matrix, and return the state dict of the equivalent plain network."""
    merged = dict(weights)
    for name in [name.removesuffix(".up") for name in weights if name.endswith(".up")]:
        up, down = merged.pop(f"{name}.up"), merged.pop(f"{name}.down")
        merged[f"{name}.weight"] = torch.addmm(merged[f"{name}.weight"], up, down, alpha=SCALE)
    return merged

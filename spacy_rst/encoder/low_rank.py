"""Low-rank updates to linear layers (LoRA; Hu et al. 2022)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

SCALE = 2.0


class LowRankLinear(nn.Module):
    """y = x (W + 2 U D)ᵀ + b, with W fixed. U starts at zero."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight.requires_grad_(False), layer.bias
        self.down = nn.Parameter(layer.weight.new_empty(rank, layer.in_features))
        self.up = nn.Parameter(layer.weight.new_zeros(layer.out_features, rank))
        nn.init.normal_(self.down, std=layer.in_features**-0.5)
        self._cast_weight: Tensor | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        device = inputs.device
        if torch.is_autocast_enabled(device.type):
            inputs = inputs.to(torch.get_autocast_dtype(device.type))
        cast = self._cast_weight  # autocast would cast a fixed weight anew at every call
        if cast is None or (cast.dtype, cast.device) != (inputs.dtype, device):
            cast = self._cast_weight = self.weight.detach().to(inputs.dtype)
        fixed = linear(inputs, cast, self.bias).flatten(0, -2)
        narrow = linear(inputs, self.down).flatten(0, -2)
        return torch.addmm(fixed, narrow, self.up.T, alpha=SCALE).unflatten(0, inputs.shape[:-1])


def attach_updates(network: nn.Module, rank: int) -> None:
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear):
            network.set_submodule(name, LowRankLinear(layer, rank))


def has_updates(weights: dict[str, Tensor]) -> bool:
    return any(name.endswith(".up") for name in weights)


def merge_updates(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """The weights of the plain network that computes the same."""
    merged = dict(weights)
    for name in [name.removesuffix(".up") for name in weights if name.endswith(".up")]:
        up, down = merged.pop(f"{name}.up"), merged.pop(f"{name}.down")
        merged[f"{name}.weight"] = torch.addmm(merged[f"{name}.weight"], up, down, alpha=SCALE)
    return merged

"""Dropout from random bytes. On a CPU, torch's own takes a tenth of the training time."""

import torch
from torch import Tensor, nn


class ByteDropout(nn.Dropout):
    """The rate is rounded to a multiple of 1/256."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not self.p or input.device.type != "cpu":
            return super().forward(input)
        dropped = round(256 * self.p)
        words = torch.empty(input.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = words.view(torch.uint8)[: input.numel()].view(input.shape) >= dropped
        return input * kept.to(input.dtype).mul_(256 / (256 - dropped))


def speed_up_dropout(network: nn.Module) -> None:
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Dropout):
            network.set_submodule(name, ByteDropout(layer.p))

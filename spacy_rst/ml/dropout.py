"""A faster dropout for the CPU, where torch's takes a tenth of the training time."""

import torch
from torch import Tensor, nn


class ByteDropout(nn.Dropout):
    """Dropout that draws one random byte for each value, so its rate is a multiple of 1/256."""

    def forward(self, input: Tensor) -> Tensor:
        """Apply dropout to a tensor of any shape. On a GPU, torch's dropout does the work."""
        if not self.training or not 0 < self.p < 255 / 256 or input.device.type != "cpu":
            return super().forward(input)
        threshold = round(256 * self.p)
        bits = torch.empty(input.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = bits.view(torch.uint8)[: input.numel()].view(input.shape) >= threshold
        return input * kept.to(input.dtype).mul_(256 / (256 - threshold))


def speed_up_dropout(network: nn.Module) -> None:
    """Replace each of the network's dropout layers by a `ByteDropout` of the same rate."""
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Dropout):
            network.set_submodule(name, ByteDropout(layer.p))

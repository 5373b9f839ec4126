"""Narrow number types, each only on processors that have it: elsewhere it is far slower."""

import torch
from torch import Tensor, nn
from torch.nn import functional

# The CPU library compiles a kernel for each new shape, which costs more than the padding does.
_ROW_MULTIPLE = 32


class FastLinear(nn.Linear):
    """A linear layer over (rows, inputs) that takes and gives float32.

    It trains in bfloat16 and predicts in 8-bit integers. Each row has its own scale and integer
    sums are exact, so that a row's result does not depend on the others.
    """

    _quantized: tuple[Tensor, Tensor] | None = None

    def forward(self, rows: Tensor) -> Tensor:
        if trains_in_bfloat16(self, rows.device):
            product = functional.linear(_padded(rows.bfloat16()), self.weight.bfloat16())
            return product[: len(rows)] + self.bias
        if self.training or not _processor_has("avx512_vnni", rows.device):
            return super().forward(rows)
        if self._quantized is None:
            self._quantized = _quantize(self.weight.detach())
        weight, weight_scale = self._quantized
        steps, scale = _quantize(rows)
        product = torch._int_mm(_padded(steps), weight.T)[: len(rows)].float()
        return product.mul_(scale).mul_(weight_scale.T).add_(self.bias)


def weights_changed(module: nn.Module) -> None:
    """Drop the 8-bit copies. Thinc's optimizer changes weights in a way that torch cannot see."""
    for layer in module.modules():
        if isinstance(layer, FastLinear):
            layer._quantized = None


def trains_in_bfloat16(module: nn.Module, device: torch.device) -> bool:
    return module.training and _processor_has("avx512_bf16", device)


def _processor_has(feature: str, device: torch.device) -> bool:
    uses_library = device.type == "cpu" and torch.backends.mkldnn.enabled
    return bool(uses_library and torch.cpu.get_capabilities().get(feature))


def _quantize(rows: Tensor) -> tuple[Tensor, Tensor]:
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    scale = largest.clamp_(min=1e-12) / 127
    return (rows / scale).round_().to(torch.int8), scale


def _padded(rows: Tensor) -> Tensor:
    return functional.pad(rows, (0, 0, 0, -len(rows) % _ROW_MULTIPLE))

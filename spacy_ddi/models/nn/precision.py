"""Trains in bfloat16 on processors that have it: it is faster there, and far slower elsewhere."""

import torch
from torch import Tensor, nn
from torch.nn import functional

# The CPU library compiles a kernel for each new shape, which costs more than the padding does.
_ROW_MULTIPLE = 32


class FastLinear(nn.Linear):
    """A linear layer over (rows, inputs) that takes and gives float32."""

    def forward(self, rows: Tensor) -> Tensor:
        if not trains_in_bfloat16(self, rows.device):
            return super().forward(rows)
        padded = functional.pad(rows.bfloat16(), (0, 0, 0, -len(rows) % _ROW_MULTIPLE))
        return functional.linear(padded, self.weight.bfloat16())[: len(rows)] + self.bias


def trains_in_bfloat16(module: nn.Module, device: torch.device) -> bool:
    on_cpu = module.training and device.type == "cpu"
    return on_cpu and bool(torch.cpu.get_capabilities().get("avx512_bf16"))

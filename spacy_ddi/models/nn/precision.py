"""Trains in bfloat16 where the hardware has it: twice as fast there, and far slower elsewhere."""

import torch
from torch import Tensor, nn
from torch.nn import functional

# The CPU library compiles a kernel for each new shape, which costs more than the padding does.
_ROW_MULTIPLE = 32


class FastLinear(nn.Linear):
    """A linear layer over (rows, inputs) that takes and gives float32."""

    def forward(self, rows: Tensor) -> Tensor:
        if not (self.training and _has_bfloat16(rows.device)):
            return super().forward(rows)
        padded = functional.pad(rows.bfloat16(), (0, 0, 0, -len(rows) % _ROW_MULTIPLE))
        return functional.linear(padded, self.weight.bfloat16())[: len(rows)] + self.bias


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))

"""Sequences of unequal length, held end to end, and a Bi-LSTM that padding cannot reach."""

import torch
from torch import Tensor, nn


class Layout:
    """Moves between flat rows (tokens, ...) and padded ones (sequences, longest, ...)."""

    def __init__(self, lengths: Tensor) -> None:
        self.lengths = lengths
        self.steps = torch.arange(int(lengths.max()), device=lengths.device)
        self.mask = self.steps < lengths[:, None]
        self._rows = self.mask.flatten().nonzero()[:, 0]
        self.positions = self._rows % len(self.steps)
        self.sequences = self._rows // len(self.steps)

    def pad(self, flat: Tensor) -> Tensor:
        padded = flat.new_zeros(self.mask.numel(), *flat.shape[1:])
        return padded.index_copy_(0, self._rows, flat).unflatten(0, tuple(self.mask.shape))

    def flatten(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self._rows)

    def by_length(self, flat: Tensor) -> list[Tensor]:
        """Each run of sequences of one length, as (sequences, length, ...)."""
        lengths, counts = self.lengths.unique_consecutive(return_counts=True)
        runs = flat.split((lengths * counts).tolist())
        return [run.unflatten(0, (n, -1)) for run, n in zip(runs, counts.tolist(), strict=True)]

    def max(self, flat: Tensor) -> Tensor:
        """Each sequence's maximum, column by column."""
        rows = torch.arange(len(flat), device=flat.device)
        starts = self.lengths.cumsum(0) - self.lengths
        return nn.functional.embedding_bag(rows, flat, starts, mode="max")

    def reverse(self, flat: Tensor) -> Tensor:
        """Reverse each sequence in place of the whole."""
        rows = torch.arange(len(flat), device=flat.device)
        return flat.index_select(0, rows + self.lengths[self.sequences] - 1 - 2 * self.positions)


class BiLSTM(nn.Module):
    """Two one-way LSTMs: on a CPU, several times faster than one over a PackedSequence."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(inputs, width // 2, batch_first=True)
        self.leftward = nn.LSTM(inputs, width // 2, batch_first=True)

    def forward(self, flat: Tensor, layout: Layout) -> Tensor:
        """(tokens, inputs) to (tokens, width)."""
        rightward = layout.flatten(self.rightward(layout.pad(flat))[0])
        leftward = layout.flatten(self.leftward(layout.pad(layout.reverse(flat)))[0])
        return torch.cat([rightward, layout.reverse(leftward)], dim=1)

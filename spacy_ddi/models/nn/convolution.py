"""The network of Suárez-Paniagua et al. (2017), after Kim (2014)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_ddi.models.nn.sequences import Layout

# The paper's longest instance has 128 words. Greater distances share the last vector.
MAX_DISTANCE = 127


class Filters(nn.Module):
    """Filters of one size over a window from each word, padded with zeros past the last."""

    def __init__(
        self, size: int, count: int, word_width: int, position_width: int, layers: int
    ) -> None:
        super().__init__()
        self.size = size
        # The paper does not say; these are the initial values of the code that it adapts.
        self.on_words = nn.Parameter(_truncated_normal(word_width, size * count))
        self.on_positions = nn.Parameter(_truncated_normal(size * 2 * position_width, count))
        self.bias = nn.Parameter(torch.full((count,), 0.1))
        self.deeper = nn.ModuleList(nn.Linear(size * count, count) for _ in range(layers - 1))

    def forward(self, vectors: Tensor, words: Tensor, positions: Tensor, layout: Layout) -> Tensor:
        """Give each filter's maximum, (sequences, count).

        vectors (distinct, word_width): The vector of each distinct word.
        words (tokens,): Each token's row in `vectors`.
        positions (tokens, 2 * position_width).
        """
        steps = torch.arange(self.size, device=words.device)
        room = layout.lengths[layout.sequences] - layout.positions
        own = torch.arange(len(words), device=words.device)[:, None]
        # Each token's window, as rows of a table that has one more row, of zeros, at its end.
        windows = torch.where(steps < room[:, None], own + steps, len(words))
        # A convolution is a sum over the window, and a batch has ten tokens to a distinct word.
        # So each word meets each row of the filters once, and the windows add up the products.
        products = (_with_zero_row(vectors) @ self.on_words).view(-1, len(self.bias))
        rows = functional.pad(words, (0, 1), value=len(vectors))[windows] * self.size + steps
        hidden = functional.embedding_bag(rows, products, mode="sum") + self.bias
        if positions.numel():
            hidden = hidden + _gather(positions, windows) @ self.on_positions
        for layer in self.deeper:
            hidden = layer(_gather(hidden.relu(), windows))
        return layout.max(hidden).relu()


class Convolution(nn.Module):
    def __init__(
        self,
        *,
        vocabulary: int,
        word_width: int,
        position_width: int,
        filter_sizes: list[int],
        filters: int,
        layers: int,
        dropout: float,
        max_norm: float,
        classes: int,
        input_dropout: float,
    ) -> None:
        super().__init__()
        self.input_dropout = nn.Dropout(input_dropout)
        self.max_norm = max_norm
        self.word_vectors = nn.Parameter(torch.empty(vocabulary, word_width))
        positions = torch.empty(2 * (2 * MAX_DISTANCE + 1), position_width)
        self.position_vectors = nn.Parameter(positions.uniform_(-1, 1))
        self.filters = nn.ModuleList(
            Filters(size, filters, word_width, position_width, layers) for size in filter_sizes
        )
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(filters * len(filter_sizes), classes)

    def forward(self, words: Tensor, distances: Tensor, lengths: Tensor) -> Tensor:
        """Word ids (tokens,) and distances to both drugs (tokens, 2), to (sequences, classes)."""
        layout = Layout(lengths)
        distinct, words = words.unique(return_inverse=True)
        vectors = self.input_dropout(self.word_vectors.index_select(0, distinct))
        tables = distances.new_tensor([MAX_DISTANCE, 3 * MAX_DISTANCE + 1])
        rows = distances.clamp(-MAX_DISTANCE, MAX_DISTANCE) + tables
        positions = (
            _gather(self.position_vectors, rows) if self.position_vectors.numel() else rows[:0]
        )
        pooled = [filters(vectors, words, positions, layout) for filters in self.filters]
        return self.output(self.dropout(torch.cat(pooled, dim=1)))

    def constrain(self) -> None:
        """Cap the norm of each class's weights."""
        if self.max_norm:
            self.output.weight.data.renorm_(2, 0, self.max_norm)


class Stages(nn.Module):
    """One network for all classes, or one that detects an interaction and one that types it."""

    def __init__(self, *, two_stage: bool, classes: int, **sizes: Any) -> None:
        super().__init__()
        stages = [2, classes - 1] if two_stage else [classes]
        self.networks = nn.ModuleList(Convolution(classes=n, **sizes) for n in stages)

    def forward(self, **inputs: Tensor) -> Tensor:
        logits: list[Tensor] = [network(**inputs) for network in self.networks]
        if len(logits) == 1:
            return logits[0]
        # The loss on this product is the detector's on all pairs plus the typer's on positives.
        detected, typed = (stage.log_softmax(dim=1) for stage in logits)
        return torch.cat([detected[:, :1], detected[:, 1:] + typed], dim=1)

    def constrain(self) -> None:
        for network in self.networks:
            network.constrain()  # type: ignore[operator]


def _truncated_normal(*shape: int) -> Tensor:
    return nn.init.trunc_normal_(torch.empty(*shape), std=0.1, a=-0.2, b=0.2)


def _with_zero_row(rows: Tensor) -> Tensor:
    return functional.pad(rows, (0, 0, 0, 1))


def _gather(rows: Tensor, windows: Tensor) -> Tensor:
    """The rows of each window side by side: (windows, size * width)."""
    return _with_zero_row(rows).index_select(0, windows.flatten()).view(len(windows), -1)

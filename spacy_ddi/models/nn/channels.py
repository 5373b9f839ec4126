"""The network of Wang et al. (2017): a Bi-LSTM for each order in which the words are read."""

import torch
from torch import Tensor, nn

from spacy_ddi.models.nn.precision import trains_in_bfloat16
from spacy_ddi.models.nn.sequences import BiLSTM, Layout

_THERMOMETER = (1, 2, 3, 4, 5, 6, 11, 21, 31)
_CODE_WIDTH = 1 + len(_THERMOMETER)


def binary_code(distances: Tensor) -> Tensor:
    """Ten bits for each distance: its sign, and whether it reaches each step of a thermometer."""
    reached = distances.abs()[..., None] >= distances.new_tensor(_THERMOMETER)
    return torch.cat([distances[..., None] > 0, reached], dim=-1).float()


class Channels(nn.Module):
    def __init__(
        self,
        *,
        vocabulary: int,
        word_width: int,
        channels: list[str],
        units: int,
        directions: str,
        dropout: float,
        input_dropout: float,
        classes: int,
    ) -> None:
        super().__init__()
        self.input_dropout = nn.Dropout(input_dropout)
        self.averages = directions == "average"
        self.word_vectors = nn.Parameter(torch.empty(vocabulary, word_width))
        self.lstms = nn.ModuleList(
            BiLSTM(word_width + 2 * _CODE_WIDTH, 2 * units) for _ in channels
        )
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(len(channels) * units * (1 if self.averages else 2), classes)

    def forward(self, words: Tensor, distances: Tensor, lengths: Tensor) -> Tensor:
        """Give the logits, (sequences, classes).

        words (channels, tokens): The word ids in each channel's order.
        distances (channels, tokens, 2): How far each word is from either drug.
        """
        layout = Layout(lengths)
        vectors = self.input_dropout(nn.functional.embedding(words, self.word_vectors))
        inputs = torch.cat([vectors, binary_code(distances).flatten(2)], dim=2)
        pooled = []
        for lstm, channel in zip(self.lstms, inputs, strict=True):
            with torch.autocast("cpu", enabled=trains_in_bfloat16(self, words.device)):
                hidden = lstm(channel, layout).float()
            if self.averages:
                hidden = hidden.unflatten(1, (2, -1)).mean(dim=1)
            pooled.append(layout.max(hidden))
        return self.output(self.dropout(torch.cat(pooled, dim=1).tanh()))

"""Scores any number of drug pairs from one reading of their sentence."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_ddi.models.nn.bert import Bert
from spacy_ddi.models.nn.sequences import BiLSTM, Layout

# Distances count singly nearby, and ever more coarsely further off.
_DISTANCE_EDGES = (0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 28, 40, 64)
_DISTANCE_BUCKETS = 2 * len(_DISTANCE_EDGES) + 1
_HEADS = 4
_HOPS = 2
# Adam moves every weight at about one pace, which is too slow for a bias on attention logits.
_BIAS_GAIN = 10.0


def _bucket(distances: Tensor) -> Tensor:
    edges = torch.tensor(_DISTANCE_EDGES, device=distances.device)
    return len(edges) + distances.sign() * torch.bucketize(distances.abs(), edges)


class PairAttention(nn.Module):
    """A pair's query reads the sentence, with a learned bias for the distance to each drug."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.bias = nn.Parameter(torch.zeros(2, _DISTANCE_BUCKETS, _HEADS))
        self.update = nn.Sequential(
            nn.Linear(2 * width, width), nn.GELU(), nn.Dropout(dropout), nn.Linear(width, width)
        )
        # One head starts out on the words between the drugs, where most interactions are stated.
        self.bias.data[0, : len(_DISTANCE_EDGES), 0] = -2 / _BIAS_GAIN
        self.bias.data[1, len(_DISTANCE_EDGES) + 1 :, 0] = -2 / _BIAS_GAIN

    def forward(
        self, pairs: Tensor, by_pair: Layout, tokens: Tensor, by_token: Layout, buckets: Tensor
    ) -> Tensor:
        """`buckets` (2, pairs, longest) holds each token's distance to either drug."""
        normed = self.norm(pairs)
        query = by_pair.pad(self.query(normed)).unflatten(2, (_HEADS, -1)).transpose(1, 2)
        key_value = by_token.pad(self.key_value(tokens)).unflatten(2, (2, _HEADS, -1))
        key, value = key_value.permute(2, 0, 3, 1, 4)
        first, second = (
            functional.embedding(buckets[n], self.bias[n] * _BIAS_GAIN) for n in (0, 1)
        )
        bias = by_pair.pad(first + second).permute(0, 3, 1, 2)
        bias = bias.masked_fill(~by_token.mask[:, None, None], -torch.inf)
        attended = functional.scaled_dot_product_attention(query, key, value, bias)
        attended = by_pair.flatten(attended.transpose(1, 2)).flatten(1)
        return pairs + self.update(torch.cat([normed, attended], dim=1))


class PairScorer(nn.Module):
    def __init__(
        self,
        *,
        encoder: dict[str, Any],
        marks: int,
        pair_features: int,
        width: int,
        dropout: float,
        classes: int,
    ) -> None:
        super().__init__()
        self.encoder = Bert(**encoder, dropout=dropout)
        self.marks = nn.EmbeddingBag(marks, encoder["width"], mode="sum", padding_idx=0)
        self.marks.weight.data *= 0.02
        self.lstm = BiLSTM(encoder["width"], width)
        self.shortcut = nn.Linear(encoder["width"], width)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout)
        self.combine = nn.Linear(3 * width, width)
        self.distance = nn.Embedding(_DISTANCE_BUCKETS, width)
        self.distance.weight.data *= 0.1
        self.features = nn.Linear(pair_features, width)
        self.hops = nn.ModuleList(PairAttention(width, dropout) for _ in range(_HOPS))
        self.output = nn.Sequential(
            nn.LayerNorm(width), nn.Dropout(dropout), nn.Linear(width, classes)
        )

    def forward(
        self,
        pieces: Tensor,
        marks: Tensor,
        lengths: Tensor,
        positions: Tensor,
        features: Tensor,
        pair_counts: Tensor,
    ) -> Tensor:
        """Give the logits, (pairs, classes).

        pieces (tokens,) and marks (tokens, n): The sequences end to end, with `lengths`.
        positions (pairs, 2): Where each pair's drugs stand in their sequence.
        features (pairs, pair_features). `pair_counts` tells how many pairs each sequence has.
        """
        by_token, by_pair = Layout(lengths), Layout(pair_counts)
        encoded = self.dropout(self.encoder(pieces, self.marks(marks), by_token))
        tokens = self.norm(self.lstm(encoded, by_token) + self.shortcut(encoded))
        starts = (lengths.cumsum(0) - lengths)[by_pair.sequences]
        first, second = (tokens.index_select(0, starts + positions[:, n]) for n in (0, 1))
        pairs = (
            self.combine(torch.cat([first, second, first * second], dim=1))
            + self.distance(_bucket(positions[:, 1] - positions[:, 0]))
            + self.features(features)
        )
        from_each_position = _bucket(by_token.steps - by_token.steps[:, None])
        buckets = from_each_position[positions.T]
        for hop in self.hops:
            pairs = hop(pairs, by_pair, tokens, by_token, buckets)
        return self.output(pairs)

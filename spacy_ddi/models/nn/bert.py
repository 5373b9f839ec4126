"""A BERT encoder (Devlin et al., 2019) that spends nothing on padding."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_ddi.models.nn.precision import FastLinear
from spacy_ddi.models.nn.sequences import Layout

_NORM_EPSILON = 1e-12
_HUGGING_FACE_NAMES = {
    "attention_out": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}


class BertLayer(nn.Module):
    def __init__(self, width: int, heads: int, inner_width: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = FastLinear(width, 3 * width)
        self.attention_out = FastLinear(width, width)
        self.attention_norm = nn.LayerNorm(width, _NORM_EPSILON)
        self.expand = FastLinear(width, inner_width)
        self.contract = FastLinear(inner_width, width)
        self.output_norm = nn.LayerNorm(width, _NORM_EPSILON)
        self.dropout = nn.Dropout(dropout)

    def forward(self, hidden: Tensor, layout: Layout) -> Tensor:
        # Padding would change the last bits of the sums, and rounding to 8 bits magnifies that.
        alike = layout.by_length(self.query_key_value(hidden))
        attended = torch.cat([self._attend(projected) for projected in alike])
        hidden = self.attention_norm(hidden + self.dropout(self.attention_out(attended)))
        inner = functional.gelu(self.expand(hidden))
        return self.output_norm(hidden + self.dropout(self.contract(inner)))

    def _attend(self, projected: Tensor) -> Tensor:
        """(sequences, length, 3 * width) to (tokens, width)."""
        query, key, value = projected.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value)
        return attended.transpose(1, 2).flatten(2).flatten(0, 1)


class Bert(nn.Module):
    """The embeddings stay fixed, so that words unseen in training keep their place."""

    piece_vectors: Tensor
    position_vectors: Tensor

    def __init__(
        self,
        *,
        pieces: int,
        positions: int,
        width: int,
        heads: int,
        inner_width: int,
        depth: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.register_buffer("piece_vectors", torch.empty(pieces, width))
        self.register_buffer("position_vectors", torch.empty(positions, width))
        self.norm = nn.LayerNorm(width, _NORM_EPSILON)
        self.dropout = nn.Dropout(dropout)
        self.layers = nn.ModuleList(
            BertLayer(width, heads, inner_width, dropout) for _ in range(depth)
        )

    def forward(self, pieces: Tensor, marks: Tensor, layout: Layout) -> Tensor:
        """Piece ids (tokens,) and vectors to add to them (tokens, width), to (tokens, width)."""
        # In the rare sequence with more pieces than positions, neighbours share a position.
        limit = len(self.position_vectors)
        positions = layout.positions * limit // layout.lengths.clamp(min=limit)[layout.sequences]
        hidden = self.piece_vectors[pieces] + self.position_vectors[positions] + marks
        hidden = self.dropout(self.norm(hidden))
        for layer in self.layers:
            hidden = layer(hidden, layout)
        return hidden

    def load_hugging_face(self, weights: dict[str, Tensor]) -> None:
        """Take the embeddings and the lowest layers of a `transformers` BertModel."""
        first_segment = weights["embeddings.token_type_embeddings.weight"][0]
        state = {
            "piece_vectors": weights["embeddings.word_embeddings.weight"][
                : len(self.piece_vectors)
            ],
            "position_vectors": weights["embeddings.position_embeddings.weight"] + first_segment,
        }
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
            for number in range(len(self.layers)):
                source = f"encoder.layer.{number}"
                state[f"layers.{number}.query_key_value.{kind}"] = torch.cat(
                    [
                        weights[f"{source}.attention.self.{n}.{kind}"]
                        for n in ("query", "key", "value")
                    ]
                )
                for ours, theirs in _HUGGING_FACE_NAMES.items():
                    state[f"layers.{number}.{ours}.{kind}"] = weights[f"{source}.{theirs}.{kind}"]
        self.load_state_dict(state)

"""Scores every short span of a sentence as a drug mention, from a Bi-LSTM over its words."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_ddi.models.nn.sequences import BiLSTM, Layout

_SPELLING_WIDTH = 48
_PIECE_COUNTS = 6
# Hiding a word's identity, or its entry in the dictionary, teaches the network to read the
# spelling and the context, which is all it has for a new drug.
_WORD_DROPOUT = 0.15
_DICTIONARY_DROPOUT = 0.15


class SpanScorer(nn.Module):
    piece_vectors: Tensor

    def __init__(
        self,
        *,
        piece_shape: tuple[int, int],
        spelling_rows: int,
        traits: int,
        max_words: int,
        width: int,
        dropout: float,
        classes: int,
    ) -> None:
        super().__init__()
        self.traits = traits
        self.register_buffer("piece_vectors", torch.empty(*piece_shape))
        self.spelling = nn.Embedding(spelling_rows, _SPELLING_WIDTH)
        self.spelling.weight.data *= 0.1
        self.piece_count = nn.Embedding(_PIECE_COUNTS, 16)
        inputs = 2 * piece_shape[1] + 2 * _SPELLING_WIDTH + 16
        self.mix_word = nn.Linear(inputs, width)
        self.mix_dictionary = nn.Linear(4 * traits, width)
        self.word_norm = nn.LayerNorm(width)
        self.lstm = BiLSTM(width, width)
        self.dropout = nn.Dropout(dropout)
        self.ends = nn.Linear(2 * width, 3 * (width // 2))
        self.span_width = nn.Parameter(torch.zeros(max_words, width // 2))
        self.span_traits = nn.Linear(traits, width // 2, bias=False)
        self.output = nn.Linear(width // 2, classes)
        # Nearly every span is no drug.
        self.output.bias.data[0] = 6.0

    def forward(
        self,
        pieces: Tensor,
        piece_counts: Tensor,
        grams: Tensor,
        gram_counts: Tensor,
        words: Tensor,
        lengths: Tensor,
        matches: Tensor,
    ) -> Tensor:
        """Give the logits (tokens, max_words, classes) of the span of each width from each token.

        pieces, grams: The word pieces and the hashed letter n-grams of each distinct word, end
            to end, with their counts. A word's first gram is the whole word.
        words (tokens,): Each token's distinct word, for sentences of the given `lengths`.
        matches (tokens, n): The dictionary's trait bits for the span of each width.
        """
        layout = Layout(lengths)
        if self.training:
            matches = matches * (torch.rand_like(matches[:, :1].float()) > _DICTIONARY_DROPOUT)
        bits = torch.arange(self.traits, device=words.device)
        span_traits = ((matches[..., None] >> bits) & 1).float()
        vectors = self.mix_word(self._embed(pieces, piece_counts, grams, gram_counts, words))
        vectors = self.word_norm(vectors + self.mix_dictionary(_token_traits(span_traits)))
        vectors = self.dropout(functional.gelu(vectors))
        in_context = self.dropout(self.lstm(vectors, layout))
        first, last, inner = self.ends(torch.cat([vectors, in_context], dim=1)).chunk(3, dim=1)

        widths = len(self.span_width)
        spans = first[:, None] + _following(last, widths) + self.span_width
        counts = torch.arange(1, widths + 1, device=words.device)[:, None]
        spans = spans + _following(inner, widths).cumsum(1) / counts
        spans[:, : matches.shape[1]] += self.span_traits(span_traits)
        logits = self.output(spans.relu())
        room = lengths[layout.sequences] - layout.positions
        past_the_end = room[:, None] < counts.T
        is_drug = torch.arange(logits.shape[2], device=words.device) > 0
        return logits.masked_fill(past_the_end[..., None] & is_drug, -1e4)

    def _embed(
        self,
        pieces: Tensor,
        piece_counts: Tensor,
        grams: Tensor,
        gram_counts: Tensor,
        words: Tensor,
    ) -> Tensor:
        piece_ends, gram_starts = piece_counts.cumsum(0), gram_counts.cumsum(0) - gram_counts
        identity = [
            functional.embedding_bag(pieces, self.piece_vectors, piece_ends - piece_counts),
            self.spelling(grams[gram_starts]),
        ]
        spelling = [
            self.piece_vectors[pieces[piece_ends - 1]],
            functional.embedding_bag(grams, self.spelling.weight, gram_starts) * 3,
            self.piece_count(piece_counts.clamp(max=_PIECE_COUNTS) - 1),
        ]
        kept = functional.dropout(torch.ones_like(words).float(), _WORD_DROPOUT, self.training)
        identities = torch.cat(identity, dim=1).index_select(0, words) * kept[:, None]
        spellings = torch.cat(spelling, dim=1).index_select(0, words)
        return self.dropout(torch.cat([identities, spellings], dim=1))


def _following(rows: Tensor, count: int) -> Tensor:
    """Each row with those after it: (rows, n) to (rows, count, n)."""
    return functional.pad(rows, (0, 0, 0, count - 1)).unfold(0, count, 1).transpose(1, 2)


def _token_traits(span_traits: Tensor) -> Tensor:
    """For each token, the traits of the names that it is, begins, continues and ends."""
    continues, ends = torch.zeros_like(span_traits[:, 0]), torch.zeros_like(span_traits[:, 0])
    for extra in range(1, span_traits.shape[1]):
        ends[extra:] += span_traits[:-extra, extra]
        continues[extra:] += span_traits[:-extra, extra + 1 :].sum(1)
    begins = span_traits[:, 1:].sum(1)
    return torch.cat([span_traits[:, 0], begins, continues, ends], dim=1).clamp(max=1)

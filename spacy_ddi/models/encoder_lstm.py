"""The default architecture: a Bi-LSTM over a small pretrained encoder, in two looks.

The first look encodes a sentence once and scores all its pairs. The second encodes it again for
one pair, with that pair marked, and is taken only where the first is unsure. Both looks share
every weight.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model

from spacy_ddi.models.batching import batch_by_size
from spacy_ddi.models.classes import softmax
from spacy_ddi.models.nn.pair_scorer import PairScorer
from spacy_ddi.models.pretrained import load_pretrained
from spacy_ddi.models.readings import MARKS, PAIR_FEATURES, Reading, read_window, stack_readings
from spacy_ddi.models.shim import TorchShim, get_shim
from spacy_ddi.models.storage import round_weights
from spacy_ddi.models.types import Floats, Ints, PairScores, RelationModel, Window
from spacy_ddi.models.word_pieces import WordPieces

_BATCH_TOKENS = 1500
# Attention over this many pairs costs about as much memory as encoding one token.
_PAIRS_PER_TOKEN = 4
# Per window. More looks gained nothing on the dev set, and a flattened table would ask for many.
_MAX_SECOND_LOOKS = 3
_SECOND_LOOK_TOKENS = 250
_MAX_PRACTICE_LOOKS = 2
_ENCODER_RATE = 0.2


@registry.architectures("spacy_ddi.EncoderLSTM.v1")
def build_encoder_lstm(
    encoder: str, depth: int, width: int, dropout: float, unsure_below: float
) -> RelationModel:
    """
    encoder (str): A BERT-shaped model on the Hugging Face hub, or a folder that holds one. It is
        read when training starts; a trained model holds its own copy.
    depth (int): How many of the encoder's layers to keep.
    width (int): The width of the Bi-LSTM and of the pair vectors.
    dropout (float): The dropout rate in training.
    unsure_below (float): Look again at a pair whose likeliest class is less probable than this.
    """
    return Model(
        "encoder_lstm",
        partial(_forward, unsure_below=unsure_below),
        init=partial(_initialize, dropout=dropout),
        dims={"nO": None},
        attrs={"settings": {"encoder": encoder, "depth": depth, "width": width}},
        shims=[TorchShim(WordPiecePairScorer, {"encoder.": _ENCODER_RATE})],
    )


class WordPiecePairScorer(PairScorer):
    """The network together with its vocabulary, so that the two are saved as one."""

    def __init__(self, *, pieces: list[str], **sizes: Any) -> None:
        super().__init__(**sizes)
        self.split = WordPieces(pieces)


def _initialize(model: RelationModel, X: Any = None, Y: Any = None, *, dropout: float) -> None:
    settings = model.attrs["settings"]
    pretrained = load_pretrained(settings["encoder"])
    config = pretrained.config
    module = get_shim(model).build(
        pieces=pretrained.pieces,
        encoder={
            "pieces": len(pretrained.pieces),
            "positions": config["max_position_embeddings"],
            "width": config["hidden_size"],
            "heads": config["num_attention_heads"],
            "inner_width": config["intermediate_size"],
            "depth": min(settings["depth"], config["num_hidden_layers"]),
        },
        marks=MARKS,
        pair_features=PAIR_FEATURES,
        width=settings["width"],
        dropout=dropout,
        classes=model.get_dim("nO"),
    )
    module.encoder.load_hugging_face(pretrained.weights)
    # The fixed embeddings then take a quarter of the room in every checkpoint.
    round_weights(module.encoder)


def _forward(
    model: RelationModel, windows: list[Window], is_train: bool, *, unsure_below: float
) -> tuple[PairScores, Callable[[Floats], list[Window]]]:
    shim = get_shim(model)
    readings, pair_rows = [], []
    row_count = 0
    for window in windows:
        reading, rows = read_window(window, shim.module.split, is_train)
        pair_rows.append(np.where(rows < 0, -1, rows + row_count))
        row_count += len(reading.positions)
        if len(reading.positions):
            readings.append(reading)
    if not readings:
        nothing = PairScores(np.zeros((0, model.get_dim("nO")), np.float32), np.zeros(0, np.int64))
        return nothing, lambda gradient: []
    row_of_pair = np.concatenate(pair_rows)
    pairs = np.flatnonzero(row_of_pair >= 0)
    rows = row_of_pair[pairs]

    first, backprop_first = _score(shim, readings, is_train)
    choose = _choose_for_practice if is_train else partial(_choose_unsure, below=unsure_below)
    focused, revisited = _focus(readings, softmax(first), choose)
    if not is_train:
        if focused:
            first[revisited] = (first[revisited] + _score(shim, focused, is_train)[0]) / 2
        return PairScores(first[rows], pairs), lambda gradient: []

    # In training the second looks are rows of their own, so that each look learns to stand alone.
    second, backprop_second = _score(shim, focused, is_train) if focused else (first[:0], None)
    second_row = np.full(len(first), -1)
    second_row[revisited] = len(first) + np.arange(len(revisited))
    again = second_row[rows] >= 0
    rows, pairs = np.append(rows, second_row[rows][again]), np.append(pairs, pairs[again])
    logits = np.concatenate([first, second])

    def backprop(gradient: Floats) -> list[Window]:
        summed = np.zeros_like(logits)
        np.add.at(summed, rows, gradient)
        backprop_first(summed[: len(first)])
        if backprop_second:
            backprop_second(summed[len(first) :])
        return []

    return PairScores(logits[rows], pairs), backprop


def _score(
    shim: TorchShim, readings: list[Reading], is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    """One row of logits for each pair of each reading, in their order."""
    starts = np.cumsum([0] + [len(reading.positions) for reading in readings])
    sizes = [max(len(r.pieces), len(r.positions) // _PAIRS_PER_TOKEN) for r in readings]
    batches = (
        (
            np.concatenate([np.arange(starts[n], starts[n + 1]) for n in batch]),
            stack_readings([readings[n] for n in batch]),
        )
        for batch in batch_by_size(sizes, _BATCH_TOKENS)
    )
    return shim.run_batches(batches, starts[-1], is_train)


def _focus(
    readings: list[Reading], probabilities: Floats, choose: Callable[[Floats], Ints]
) -> tuple[list[Reading], list[int]]:
    """The readings for the second look, and the row of the first look that each revisits."""
    focused, rows = [], []
    start = 0
    for reading in readings:
        end = start + len(reading.positions)
        for pair in choose(probabilities[start:end])[: _SECOND_LOOK_TOKENS // len(reading.pieces)]:
            focused.append(reading.focus(pair))
            rows.append(start + pair)
        start = end
    return focused, rows


def _choose_unsure(probabilities: Floats, *, below: float) -> Ints:
    confidence = probabilities.max(axis=1)
    least_sure = np.argsort(confidence, kind="stable")[:_MAX_SECOND_LOOKS]
    return least_sure[confidence[least_sure] < below]


def _choose_for_practice(probabilities: Floats) -> Ints:
    """Draw the pairs that teach most: the doubtful ones, then the seeming interactions.

    The first look grows sure of the training data, so that doubt alone would starve the second.
    """
    doubt, interacting = 1 - probabilities.max(axis=1), 1 - probabilities[:, 0]
    chances = 0.15 + 0.35 * interacting + 2 * doubt
    draws = np.random.random(len(chances)) / chances
    drawn = np.argsort(draws)[:_MAX_PRACTICE_LOOKS]
    return drawn[draws[drawn] < 1]

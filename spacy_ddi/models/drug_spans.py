"""The drug recogniser's architecture: a light Bi-LSTM that classifies spans of words.

A word is known by its pretrained word-piece vectors, its letter n-grams and the name dictionary.
Letter case is no feature.
"""

import zlib
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import chain
from typing import Any

import numpy as np
import torch
from spacy.util import registry
from thinc.api import Model

from spacy_ddi.models.drug_names import TRAITS, load_drug_names
from spacy_ddi.models.name_table import build_table, look_up
from spacy_ddi.models.nn.span_scorer import SpanScorer
from spacy_ddi.models.pretrained import load_pretrained
from spacy_ddi.models.shim import TorchShim, get_shim
from spacy_ddi.models.storage import round_weights
from spacy_ddi.models.types import DrugModel, Floats
from spacy_ddi.models.word_pieces import WordPieces

MAX_MENTION_WORDS = 16
_PIECE_WIDTH = 128
_SPELLING_ROWS = 30_000
_MAX_SPELLED_LENGTH = 40


@registry.architectures("spacy_ddi.DrugSpans.v1")
def build_drug_spans(encoder: str, width: int, dropout: float) -> DrugModel:
    """
    encoder (str): The BERT-shaped model whose word-piece vectors to start from.
    width (int): The width of the Bi-LSTM.
    dropout (float): The dropout rate in training.
    """
    return Model(
        "drug_spans",
        _forward,
        init=partial(_initialize, dropout=dropout),
        dims={"nO": None},
        attrs={"settings": {"encoder": encoder, "width": width}},
        shims=[TorchShim(DictionarySpanScorer)],
    )


class DictionarySpanScorer(SpanScorer):
    """The network together with its vocabulary and dictionary, so that they are saved as one."""

    def __init__(self, *, pieces: list[str], names: int, **sizes: Any) -> None:
        super().__init__(**sizes)
        self.split = WordPieces(pieces)
        self.register_buffer("name_hashes", torch.empty(names, dtype=torch.int64))
        self.register_buffer("name_traits", torch.empty(names, dtype=torch.int16))


def _initialize(model: DrugModel, X: Any = None, Y: Any = None, *, dropout: float) -> None:
    settings = model.attrs["settings"]
    pretrained = load_pretrained(settings["encoder"])
    vectors = _principal_components(pretrained.piece_vectors)
    hashes, traits = build_table(load_drug_names())
    module = get_shim(model).build(
        pieces=pretrained.pieces,
        names=len(hashes),
        piece_shape=tuple(vectors.shape),
        spelling_rows=_SPELLING_ROWS,
        traits=len(TRAITS),
        max_words=MAX_MENTION_WORDS,
        width=settings["width"],
        dropout=dropout,
        classes=model.get_dim("nO"),
    )
    module.piece_vectors.copy_(vectors)
    module.name_hashes.copy_(torch.from_numpy(hashes))
    module.name_traits.copy_(torch.from_numpy(traits))
    round_weights(module)


def _principal_components(vectors: torch.Tensor) -> torch.Tensor:
    centred = vectors - vectors.mean(0)
    axes = torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -_PIECE_WIDTH:]
    reduced: torch.Tensor = centred @ axes
    return reduced / reduced.std()


def _forward(
    model: DrugModel, sentences: list[list[str]], is_train: bool
) -> tuple[list[Floats], Callable[[list[Floats]], list[list[str]]]]:
    shim = get_shim(model)
    module = shim.module
    tokens = list(chain.from_iterable(sentences))
    distinct = {word: number for number, word in enumerate(dict.fromkeys(tokens))}
    pieces = [module.split(word) for word in distinct]
    grams = [_hashed_grams(word) for word in distinct]
    lengths = np.array([len(words) for words in sentences])
    matches = look_up(tokens, module.name_hashes.cpu().numpy(), module.name_traits.cpu().numpy())
    # A name must not run on into whichever sentence comes next in the batch.
    room = np.repeat(lengths.cumsum(), lengths) - np.arange(len(tokens))
    matches[np.arange(matches.shape[1]) >= room[:, None]] = 0
    inputs = {
        "pieces": np.fromiter(chain.from_iterable(pieces), np.int64),
        "piece_counts": np.array([len(ids) for ids in pieces]),
        "grams": np.concatenate(grams).astype(np.int64),
        "gram_counts": np.array([len(ids) for ids in grams]),
        "words": np.array([distinct[word] for word in tokens]),
        "lengths": lengths,
        "matches": matches,
    }
    logits, callback = shim.run(inputs, is_train)

    def backprop(gradients: list[Floats]) -> list[list[str]]:
        callback(np.concatenate(gradients))
        return []

    return np.split(logits, lengths.cumsum()[:-1]), backprop


@lru_cache(maxsize=100_000)
def _hashed_grams(word: str) -> np.ndarray:
    framed = f"<{word[-_MAX_SPELLED_LENGTH:]}>"
    grams = [framed[i : i + n] for n in (3, 4, 5) for i in range(len(framed) - n + 1)]
    shape = "".join("0" if c.isdigit() else "a" if c.isalpha() else c for c in word[:6])
    hashes = [zlib.crc32(gram.encode()) for gram in (f"={word}", f"~{shape}", *grams)]
    return (np.array(hashes) % _SPELLING_ROWS).astype(np.int32)

"""The papers' word tables: the words of the training data, with random or pretrained vectors."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import torch

from spacy_ddi.errors import InputError, require
from spacy_ddi.models.instances import FIRST_DRUG, OTHER_DRUG, SECOND_DRUG, Instance, blind_words
from spacy_ddi.models.types import Floats, Ints, Window

_UNKNOWN = "<unknown>"


class WordIds:
    def __init__(self, words: Sequence[str]) -> None:
        self._ids = {word: number for number, word in enumerate(words)}

    def __call__(self, instances: Iterable[Instance]) -> Ints:
        """The ids of the instances' words, end to end."""
        return np.array([self._ids.get(word, 0) for i in instances for word in i.words])


def list_words(windows: Iterable[Window]) -> list[str]:
    special = [_UNKNOWN, OTHER_DRUG, FIRST_DRUG, SECOND_DRUG]
    seen = {word for window in windows for word in blind_words(window).words}
    return special + sorted(seen.difference(special))


def initial_vectors(words: list[str], width: int, source: str | None) -> torch.Tensor:
    """Each word's vector from the source, or else from U(-1, 1). The unknown word's is zero.

    source: A word2vec file (binary if it ends in .bin or .bin.gz), or a spaCy pipeline.
    """
    table = torch.empty(len(words), width).uniform_(-1, 1)
    table[0] = 0
    if source:
        found = _look_up(words, source)
        if not found:
            raise InputError(f"{source}: it has no vector for any word of the data. Name others.")
        vectors = np.stack(list(found.values()))
        if vectors.shape[1] != width:
            raise InputError(
                f"{source}: its vectors are {vectors.shape[1]} wide, not {width}. Set word_width."
            )
        table[list(found)] = torch.from_numpy(vectors)
    return table


def is_binary(word2vec_file: Path) -> bool:
    return ".bin" in map(str.lower, word2vec_file.suffixes)


def _look_up(words: list[str], source: str) -> dict[int, Floats]:
    try:
        if Path(source).is_file():
            keyed = require("gensim.models", "research").KeyedVectors
            table: Any = keyed.load_word2vec_format(source, binary=is_binary(Path(source)))
            return {n: table[word] for n, word in enumerate(words) if word in table}
        vocab: Any = spacy.load(source).vocab
        return {n: vocab.get_vector(word) for n, word in enumerate(words) if vocab.has_vector(word)}
    except InputError:
        raise
    except (OSError, ValueError, EOFError) as error:
        raise InputError(
            f"{source}: cannot read vectors from it ({error}). Name a word2vec file, ending in "
            ".bin if it is binary, or a spaCy pipeline."
        ) from error

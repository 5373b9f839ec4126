"""Looks up every span of a text in the name dictionary at once, by hashes of its words."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]

from spacy_ddi.models.drug_names import TRAITS, DrugName
from spacy_ddi.models.types import Ints

MAX_NAME_WORDS = 8
_MULTIPLIER = 0x100000001B3


def build_table(names: list[DrugName]) -> tuple[Ints, NDArray[np.int16]]:
    """The names' hashes, sorted, and each one's traits as bits."""
    traits_by_hash: dict[int, int] = {}
    for name in names:
        if len(name.words) <= MAX_NAME_WORDS:
            key = int(_span_hashes(name.words)[0, len(name.words) - 1])
            bits = sum(1 << TRAITS.index(trait) for trait in name.traits)
            traits_by_hash[key] = traits_by_hash.get(key, 0) | bits
    keys = sorted(traits_by_hash)
    return np.array(keys, np.int64), np.array([traits_by_hash[key] for key in keys], np.int16)


def look_up(words: Sequence[str], keys: Ints, traits: NDArray[np.int16]) -> Ints:
    """The trait bits, (words, MAX_NAME_WORDS), of the span of each width from each word."""
    hashes = _span_hashes(words)
    nearest = np.searchsorted(keys, hashes).clip(max=len(keys) - 1)
    return np.where(keys[nearest] == hashes, traits[nearest], 0).astype(np.int64)


def _span_hashes(words: Sequence[str]) -> Ints:
    single = np.array([_word_hash(word) for word in words], np.int64)
    hashes = np.zeros((len(words), MAX_NAME_WORDS), np.int64)
    hashes[:, 0] = single
    for extra in range(1, min(MAX_NAME_WORDS, len(words))):
        hashes[:-extra, extra] = hashes[:-extra, extra - 1] * _MULTIPLIER + single[extra:]
    return hashes


@lru_cache(maxsize=100_000)
def _word_hash(word: str) -> int:
    singular = word.removesuffix("s") if len(word) > 4 else word
    return int(hash_string(singular)) >> 1

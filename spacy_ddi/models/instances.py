"""What the per-pair architectures share: an instance for each pair, with the drugs blinded."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from spacy_ddi.models.batching import batch_by_size
from spacy_ddi.models.shim import TorchShim
from spacy_ddi.models.types import Floats, PairScores, Window
from spacy_ddi.sentences import Range
from spacy_ddi.words import find_words, normalize

# No word of a text can have these forms.
OTHER_DRUG, FIRST_DRUG, SECOND_DRUG = "<drug0>", "<drug1>", "<drug2>"


class BlindedWords(NamedTuple):
    """A window's words, each drug being one.

    ranges: Each word's characters in the window's text.
    drugs: For each drug of the window, its word.
    """

    words: tuple[str, ...]
    ranges: list[Range]
    drugs: list[int]


class Instance(NamedTuple):
    """One pair in its sentence. Equal instances get equal scores.

    heads: For each word, its head's position or -1, where the architecture reads a parse.
    """

    sentence: tuple[str, ...]
    first: int
    second: int
    heads: tuple[int, ...] = ()

    @property
    def words(self) -> list[str]:
        words = list(self.sentence)
        words[self.first], words[self.second] = FIRST_DRUG, SECOND_DRUG
        return words


def blind_words(window: Window) -> BlindedWords:
    if "words" not in window.memo:
        words, ranges, drugs = [], [], []
        position = 0
        for start, end in [*window.drugs, (len(window.text), len(window.text))]:
            for match in find_words(window.text[position:start]):
                words.append(normalize(match[0]))
                ranges.append((position + match.start(), position + match.end()))
            drugs.append(len(words))
            words.append(OTHER_DRUG)
            ranges.append((start, end))
            position = max(position, end)
        window.memo["words"] = BlindedWords(tuple(words[:-1]), ranges[:-1], drugs[:-1])
    blinded: BlindedWords = window.memo["words"]
    return blinded


def make_instances(window: Window, heads: tuple[int, ...] = ()) -> list[Instance]:
    words, _, drugs = blind_words(window)
    return [Instance(words, drugs[a], drugs[b], heads) for a, b in window.pairs.tolist()]


def score_instances(
    shim: TorchShim,
    instances: Sequence[Instance],
    stack: Callable[[list[Instance]], dict[str, Any]],
    batch_words: int,
    is_train: bool,
) -> tuple[PairScores, Callable[[Floats], list[Window]]]:
    """Run the module once on each distinct instance, in batches of like length."""
    numbers: dict[Instance, int] = {}
    rows = np.array([numbers.setdefault(instance, len(numbers)) for instance in instances], int)
    distinct = list(numbers)
    batches = (
        (np.array(batch), stack([distinct[n] for n in batch]))
        for batch in batch_by_size([len(i.sentence) for i in distinct], batch_words)
    )
    logits, callback = shim.run_batches(batches, len(distinct), is_train)

    def backprop(gradient: Floats) -> list[Window]:
        summed = np.zeros_like(logits)
        np.add.at(summed, rows, gradient)
        callback(summed)
        return []

    return PairScores(logits[rows], np.arange(len(rows))), backprop


def word_distances(instances: list[Instance]) -> np.ndarray:
    """Each word's position minus that of either drug, (words, 2), the instances end to end."""
    return np.concatenate(
        [np.arange(len(i.sentence))[:, None] - [i.first, i.second] for i in instances]
    )

"""Which drugs are paired: those of one sentence, within a stated distance."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span

from spacy_ddi.interaction import Subject, char_range
from spacy_ddi.models.types import Window
from spacy_ddi.sentences import Range, doc_sentences, join_across
from spacy_ddi.words import find_words

# In words and punctuation marks. The furthest interacting pair in the training set is 160 apart.
MAX_DISTANCE = 200


@dataclass(frozen=True)
class Candidates:
    """A window for the model, with the Spans and the sentence that it stands for."""

    window: Window
    drugs: Sequence[Span | Subject]
    sentence: Range


def find_candidates(doc: Doc, drugs: list[Span], tokens: Doc | None = None) -> list[Candidates]:
    """Pair the drugs of each sentence. Every pair is in exactly one window.

    tokens: The Doc for the model to read, where that is another one of the same text. In
        training the drugs are the reference's, and the parse is the prediction's.
    """
    if len(drugs) < 2:
        return []
    text = doc.text
    drugs = sorted(drugs, key=char_range)
    ranges = [char_range(drug) for drug in drugs]
    starts = [start for start, _ in ranges]
    found = []
    for sentence in join_across(doc_sentences(doc, text), ranges):
        if bisect_left(starts, sentence[1]) - bisect_left(starts, sentence[0]) < 2:
            continue
        for start, own_end, end in _stretches(text, *sentence):
            first, last = bisect_left(starts, start), bisect_left(starts, end)
            offsets = [(a - start, b - start) for a, b in ranges[first:last]]
            pairs = _pairs(text[start:end], offsets, own_end - start)
            if len(pairs):
                window = Window(tokens or doc, start, text[start:end], offsets, pairs)
                found.append(Candidates(window, drugs[first:last], sentence))
    return found


def _stretches(text: str, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Cover a sentence with overlapping stretches: (start, end of its own part, end).

    A stretch scores the pairs whose first drug is in its own part, the first half.
    """
    if end - start > 2 * MAX_DISTANCE:
        words = find_words(text[start:end])
        cuts = [start + word.start() for word in words[MAX_DISTANCE::MAX_DISTANCE]]
        for own_end, stretch_end in pairwise(cuts):
            yield start, own_end, stretch_end
            start = own_end
    yield start, end, end


def _pairs(text: str, drugs: list[Range], own_end: int) -> np.ndarray:
    starts = np.array([start for start, _ in drugs], np.int64)
    allowed = np.triu(np.ones((len(drugs), len(drugs)), bool), 1) & (starts < own_end)[:, None]
    if len(text) > MAX_DISTANCE:
        words = np.searchsorted([word.start() for word in find_words(text)], starts, "right")
        allowed &= words - words[:, None] <= MAX_DISTANCE
    return np.argwhere(allowed)

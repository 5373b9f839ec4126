"""What the encoder reads: a window as word pieces, with marks on the drugs."""

import random
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from spacy_ddi.models.blinding import Blinded, blind
from spacy_ddi.models.types import Floats, Ints, Window
from spacy_ddi.models.word_pieces import WordPieces

# Each piece has three marks, of which 0 means none: whether it is a drug; which of the names
# that recur it has, so that "A ... A" differs from "A ... B"; and its place beside a focused pair.
_DRUG, _BEFORE, _FIRST, _BETWEEN, _SECOND, _AFTER, _RECURRING = range(1, 8)
_RECURRING_NAMES = 4
MARKS = _RECURRING + _RECURRING_NAMES
PAIR_FEATURES = 6
# Labels as people get them often have the heading run into the sentence, where the corpus has
# "Digoxin: Coadministration of ...".
_COLON_DROPOUT = 0.3


@dataclass(frozen=True)
class Reading:
    """One sequence for the encoder, with the pairs of slots to score in it."""

    pieces: Ints  # (tokens,)
    marks: Ints  # (tokens, 3)
    positions: Ints  # (pairs, 2)
    features: Floats  # (pairs, PAIR_FEATURES)

    def focus(self, pair: int) -> "Reading":
        """The same sequence, marked for one pair alone."""
        first, second = self.positions[pair]
        marks = self.marks.copy()
        marks[:first, 2], marks[first:second, 2], marks[second:, 2] = _BEFORE, _BETWEEN, _AFTER
        marks[first, 2], marks[second, 2] = _FIRST, _SECOND
        return replace(
            self, marks=marks, positions=self.positions[[pair]], features=self.features[[pair]]
        )


def read_window(window: Window, split: WordPieces, is_train: bool) -> tuple[Reading, Ints]:
    """Give the reading and, for each pair of the window, its pair in the reading.

    That is -1 for two drugs of one name or in one list, which are taken not to interact.
    """
    blinded = blind(window)
    names = [name for slot_names in blinded.names for name in slot_names]
    name_ids = np.unique(names, return_inverse=True)[1]
    slots = np.array(blinded.slots)[window.pairs]
    pair_names = name_ids[window.pairs]
    wanted = (slots[:, 0] != slots[:, 1]) & (pair_names[:, 0] != pair_names[:, 1])
    count = len(blinded.names)
    codes, inverse = np.unique(slots[wanted] @ [count, 1], return_inverse=True)
    slot_pairs = np.stack(np.divmod(codes, count), axis=1)
    pair_in_reading = np.full(len(window.pairs), -1)
    pair_in_reading[wanted] = inverse

    pieces, slot_positions = _to_pieces(blinded, split, is_train)
    slot_names = [names[0] for names in blinded.names]
    marks = np.zeros((len(pieces), 3), np.int64)
    marks[slot_positions, 0] = _DRUG
    marks[slot_positions, 1] = _recurrence_marks(slot_names)
    features = _pair_features(slot_names, slot_pairs)
    return Reading(pieces, marks, slot_positions[slot_pairs], features), pair_in_reading


def stack_readings(readings: list[Reading]) -> dict[str, Ints | Floats]:
    """The arguments of `PairScorer.forward`."""
    return {
        "pieces": np.concatenate([reading.pieces for reading in readings]),
        "marks": np.concatenate([reading.marks for reading in readings]),
        "lengths": np.array([len(reading.pieces) for reading in readings]),
        "positions": np.concatenate([reading.positions for reading in readings]),
        "features": np.concatenate([reading.features for reading in readings]),
        "pair_counts": np.array([len(reading.positions) for reading in readings]),
    }


def _to_pieces(blinded: Blinded, split: WordPieces, is_train: bool) -> tuple[Ints, Ints]:
    pieces = list(split("[CLS]"))
    positions = []
    for slot, gap in enumerate(blinded.gaps):
        if is_train and slot == 1 and gap[:1] == [":"] and random.random() < _COLON_DROPOUT:
            gap = gap[1:]
        for word in gap:
            pieces += split(word)
        if slot < len(blinded.names):
            positions.append(len(pieces))
            pieces += split("drug" if len(blinded.names[slot]) == 1 else "drugs")
    return np.array(pieces + split("[SEP]")), np.array(positions)


def _recurrence_marks(names: list[str]) -> list[int]:
    recurring = [name for name, count in Counter(names).items() if count > 1]
    marks = {name: _RECURRING + n % _RECURRING_NAMES for n, name in enumerate(recurring)}
    return [marks.get(name, 0) for name in names]


def _pair_features(names: list[str], pairs: Ints) -> Floats:
    """Whether either drug's name also stands before, between or after the two."""
    name_ids = np.unique(names, return_inverse=True)[1]
    seen = (name_ids[:, None] == name_ids).cumsum(axis=1)
    first, second = pairs.T
    counts = [
        seen[first, first] - 1,
        seen[first, second] - seen[first, first],
        seen[first, -1] - seen[first, second],
        seen[second, first],
        seen[second, second] - seen[second, first] - 1,
        seen[second, -1] - seen[second, second],
    ]
    return (np.stack(counts, axis=1) > 0).astype(np.float32)

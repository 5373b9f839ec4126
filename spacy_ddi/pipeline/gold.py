"""The candidate pairs of an annotated Doc, with their true types."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from spacy_ddi.interaction import char_range, named_pairs
from spacy_ddi.models.types import Window
from spacy_ddi.pipeline.candidates import MAX_DISTANCE, Candidates
from spacy_ddi.pipeline.filters import filter_pairs
from spacy_ddi.provenance import PROVENANCE, name_record, provenance
from spacy_ddi.sentences import Range

_PAIR = "ddi_pair"


class GoldWindow(NamedTuple):
    window: Window
    # For each pair; None where it does not interact.
    types: list[str | None]


def make_pair_example(example: Example, gold: GoldWindow) -> Example:
    """An Example that stands for one pair of another.

    Its Docs are empty, as spaCy copies the predicted one at each update and keeps nothing else of
    an Example but its reference.
    """
    stand_in = Doc(example.reference.vocab)
    reference = Doc(stand_in.vocab, user_data={_PAIR: gold, PROVENANCE: provenance(example.y)})
    return Example(stand_in, reference)


def example_pair(example: Example) -> GoldWindow | None:
    """The pair that an Example stands for, if it was made for one."""
    gold: GoldWindow | None = example.reference.user_data.get(_PAIR)
    return gold


def label_pairs(doc: Doc, candidates: list[Candidates], filters: Sequence[str]) -> list[GoldWindow]:
    types = {(char_range(a), char_range(b)): kind for a, b, kind in named_pairs(doc)}
    unreached = set(types)
    gold = []
    for found in candidates:
        unreached.difference_update(_pair_ranges(found.window))
        window = filter_pairs(found.window, filters)
        if len(window.pairs):
            gold.append(GoldWindow(window, [types.get(pair) for pair in _pair_ranges(window)]))
    if unreached:
        warnings.warn(
            f"{name_record(doc)}: {len(unreached)} interaction(s) cannot be learned, as the drugs "
            f"are in different sentences or over {MAX_DISTANCE} words apart. Set the Doc's "
            "sentence starts if they belong to one sentence.",
            stacklevel=2,
        )
    return gold


def _pair_ranges(window: Window) -> list[tuple[Range, Range]]:
    ranges = [(window.start + start, window.start + end) for start, end in window.drugs]
    return [(ranges[first], ranges[second]) for first, second in window.pairs.tolist()]

"""The three rules by which Wang et al. (2017) set aside pairs that seldom interact."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from spacy_ddi.errors import InputError
from spacy_ddi.models.blinding import Blinded, blind
from spacy_ddi.models.types import Ints, Window

_OPENS_EXAMPLES = re.compile(
    r"(?:[(,] )?(?:such as|including|like|e \. g \.|eg|i \. e \.|for example)(?: ,)?|[(\[]"
)
_NEXT_EXAMPLE = re.compile(r"[,/]|(?:, )?(?:and|or)")


def _same_name(blinded: Blinded, pairs: Ints) -> NDArray[np.bool_]:
    """As in: A ... A."""
    names = np.unique([name for slot in blinded.names for name in slot], return_inverse=True)[1]
    same: NDArray[np.bool_] = names[pairs[:, 0]] == names[pairs[:, 1]]
    return same


def _special_case(blinded: Blinded, pairs: Ints) -> NDArray[np.bool_]:
    """As in: A (B, C); A such as B or C."""
    gaps = [" ".join(gap) for gap in blinded.gaps[:-1]]
    # For each slot, the drug that it gives an example of.
    general = np.full(len(gaps), -1)
    for slot in range(1, len(gaps)):
        if _OPENS_EXAMPLES.fullmatch(gaps[slot]):
            general[slot] = blinded.slots.index(slot) - 1
        elif _NEXT_EXAMPLE.fullmatch(gaps[slot]):
            general[slot] = general[slot - 1]
    special: NDArray[np.bool_] = general[np.array(blinded.slots)[pairs[:, 1]]] == pairs[:, 0]
    return special


def _coordination(blinded: Blinded, pairs: Ints) -> NDArray[np.bool_]:
    """As in: A, B, and C. Not a bare "A and B", which is how many interactions are worded."""
    slots = np.array(blinded.slots)[pairs]
    listed: NDArray[np.bool_] = slots[:, 0] == slots[:, 1]
    return listed


FILTERS: dict[str, Callable[[Blinded, Ints], NDArray[np.bool_]]] = {
    "same_name": _same_name,
    "special_case": _special_case,
    "coordination": _coordination,
}


def check_filters(names: Sequence[str]) -> tuple[str, ...]:
    for unknown in set(names).difference(FILTERS):
        raise InputError(f"There is no filter '{unknown}'. Choose from {', '.join(FILTERS)}.")
    return tuple(names)


def filter_pairs(window: Window, names: Sequence[str]) -> Window:
    """The window without the pairs that any of the named rules sets aside."""
    if not names:
        return window
    blinded = blind(window)
    set_aside = np.any([FILTERS[name](blinded, window.pairs) for name in names], axis=0)
    return replace(window, pairs=window.pairs[~set_aside])

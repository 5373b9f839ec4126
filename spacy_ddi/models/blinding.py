"""Hides the drugs' names in a window, and folds each list of drugs into one slot.

The members of "A, B, or C" almost always share their fate, so one slot stands for them all. That
shortens the text and halves the pairs, and caps F1 on the training set at 99.8.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from spacy_ddi.models.types import Window
from spacy_ddi.words import split_words

_MODIFIERS = r"(?: ?\b(?:other|oral|the|certain|some|possibly))*"
_SEPARATOR = re.compile(rf"([,;/|\u2022]|){_MODIFIERS}")
_CONJUNCTION = re.compile(rf"(?:[,;] )?(?:and / or|and|or|nor){_MODIFIERS}")
_ALTERNATIVE = re.compile(rf"(?:and / )?or{_MODIFIERS}")
# Pointers to other parts of a label, which say nothing about the drugs beside them.
_CROSS_REFERENCE = re.compile(
    r"\[\s*see\b[^\[\]]{0,300}\]|\(\s*see\b[^()]{0,150}\)"
    r"|\(\s*\d{1,2}(?:\.\d{1,2})?(?:\s*,\s*\d{1,2}(?:\.\d{1,2})?)*\s*\)",
    re.IGNORECASE,
)
# Before the first drug and after the last. More is run-on text, which only distracts the model.
_CONTEXT_WORDS = 60
_NUMBER = re.compile(r"\d[\d.]*")


@dataclass(frozen=True)
class Blinded:
    """A window as slots and the words around them.

    gaps: The words before each slot, and last those after the final one.
    names: For each slot, the normalized names of its drugs.
    slots: For each drug of the window, its slot.
    """

    gaps: list[list[str]]
    names: list[list[str]]
    slots: list[int]


def blind(window: Window) -> Blinded:
    text = window.text
    gaps, names = [], []
    position = 0
    for start, end in window.drugs:
        gaps.append(_plain_words(text[position:start]))
        names.append(" ".join(split_words(text[start:end])))
        position = max(position, end)
    gaps[0] = gaps[0][-_CONTEXT_WORDS:]
    starts = _slot_starts([" ".join(gap) for gap in gaps[1:]])
    extents = list(pairwise([*starts, len(names)]))
    return Blinded(
        gaps=[gaps[start] for start in starts] + [_plain_words(text[position:])[:_CONTEXT_WORDS]],
        names=[names[start:end] for start, end in extents],
        slots=[slot for slot, (start, end) in enumerate(extents) for _ in range(start, end)],
    )


def _plain_words(text: str) -> list[str]:
    words = split_words(_CROSS_REFERENCE.sub(" ", text))
    # The size of a dose or a change does not decide whether an interaction is stated.
    return ["10" if _NUMBER.fullmatch(word) else word for word in words]


def _slot_starts(gaps: list[str]) -> list[int]:
    """The first drug of each slot, given the words between each drug and the next."""
    separators = [match[1] if (match := _SEPARATOR.fullmatch(gap)) else None for gap in gaps]
    starts = []
    first = 0
    while first <= len(gaps):
        starts.append(first)
        last = first
        while last < len(gaps) and separators[last] == separators[first] is not None:
            last += 1
        # Two or three names with nothing between them are a heading, or a class and its member.
        shortest = 4 if last > first and not separators[first] else 3
        if last < len(gaps) and _CONJUNCTION.fullmatch(gaps[last]):
            # "A and B" is often the interacting pair itself; "A or B" is not.
            if last == first and _ALTERNATIVE.fullmatch(gaps[last]):
                shortest = 2
            last += 1
        first = last + 1 if last - first + 1 >= shortest else first + 1
    return starts

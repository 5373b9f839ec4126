"""Swaps other names into training sentences, so that the recogniser learns more than a list."""

import random
import re
from functools import cache
from itertools import pairwise

from spacy_ddi.models.drug_names import load_drug_names

Mention = tuple[int, int, str]

# Combinations, and index entries such as "acid, valproic"; but not "1,3-dimethyl...".
_SEVERAL_PARTS = re.compile(r"\D ,| and | / ")
_CLASS_WORDS = ("inhibitors", "antagonists", "agonists", "blockers", "agents")


def swap_names(
    words: list[str], mentions: list[Mention], rate: float
) -> tuple[list[str], list[Mention]]:
    """Replace a share of the mentions (start, end, label) by dictionary names of their kind."""
    if any(start < end for (_, end, _), (start, _, _) in pairwise(mentions)):
        return words, mentions
    swapped: list[str] = []
    moved = []
    position = 0
    for start, end, label in mentions:
        swapped += words[position:start]
        name = words[start:end]
        if random.random() < rate and label in _names_by_label():
            name = list(random.choice(_names_by_label()[label]))
        moved.append((len(swapped), len(swapped) + len(name), label))
        swapped += name
        position = end
    return swapped + words[position:], moved


@cache
def _names_by_label() -> dict[str, list[tuple[str, ...]]]:
    names: dict[str, list[tuple[str, ...]]] = {"drug": [], "brand": [], "group": [], "drug_n": []}
    for words, traits in load_drug_names():
        if _SEVERAL_PARTS.search(" ".join(words)) or len(words) > 9:
            continue
        in_use = bool(traits & {"approved", "medline_plus_id", "wikipedia_url", "nhs_url"})
        if "class" in traits:
            if "preferred" in traits and len(words) > 1 and words[-1] in _CLASS_WORDS:
                names["group"].append(words)
        elif "preferred" not in traits:
            if "coined" in traits and in_use and len(words[0]) > 4:
                names["brand"].append(words)
        elif in_use:
            names["drug"].append(words)
        elif "experimental" in traits:
            names["drug_n"].append(words)
    return names

"""Swaps other names into training sentences, so that the recogniser learns more than a list."""

import random
from functools import cache

from spacy_ddi.models.drug_names import load_drug_names

Mention = tuple[int, int, str]


def swap_names(
    words: list[str], mentions: list[Mention], rate: float
) -> tuple[list[str], list[Mention]]:
    """Replace a share of the mentions (start, end, label) by dictionary names of their kind."""
    if any(start < end for (_, end, _), (start, _, _) in zip(mentions, mentions[1:], strict=False)):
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
    names: dict[str, list[tuple[str, ...]]] = {"drug": [], "brand": [], "drug_n": []}
    for words, traits in load_drug_names():
        if "," in words or len(words) > 6:
            continue
        in_use = bool(traits & {"medline_plus_id", "wikipedia_url", "nhs_url"})
        if "brand" in traits and "preferred" not in traits and len(words) == 1:
            names["brand"].append(words)
        elif "preferred" in traits and in_use and "and" not in words:
            names["drug"].append(words)
        elif "preferred" in traits and "smiles" in traits and not in_use:
            names["drug_n"].append(words)
    return names

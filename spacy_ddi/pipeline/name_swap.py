"""Swaps other names into training sentences, so that the recogniser learns more than a list."""

import random
import re
from functools import cache
from itertools import pairwise

from spacy_ddi.linking.dictionary import load_dictionary
from spacy_ddi.models.drug_names import load_drug_names

Mention = tuple[int, int, str]

_DECOY_SHARE = 0.3
# Combinations, and index entries such as "acid, valproic"; but not "1,3-dimethyl...".
_SEVERAL_PARTS = re.compile(r"\D ,| and | / ")
_CLASS_WORDS = ("inhibitors", "antagonists", "agonists", "blockers", "agents")


class NameSwapper:
    """Replaces a share of the mentions by dictionary names of their kind, and a few by decoys.

    A decoy is a word that the data uses for something else. In a drug's place it shows that the
    context alone makes no drug, which keeps "placenta" or "caregiver" from being taken for one.
    """

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self._decoys: list[str] = []
        self._seen: set[str] = set()

    def __call__(
        self, words: list[str], mentions: list[Mention]
    ) -> tuple[list[str], list[Mention]]:
        """A mention is (start, end, label)."""
        overlap = any(start < end for (_, end, _), (start, _, _) in pairwise(mentions))
        if overlap or not self.rate:
            return words, mentions
        self._collect_decoys(words, mentions)
        swapped: list[str] = []
        moved = []
        position = 0
        for start, end, label in mentions:
            swapped += words[position:start]
            position = end
            draw = random.random() / self.rate
            if draw < _DECOY_SHARE and self._decoys:
                swapped.append(random.choice(self._decoys))
                continue
            name = words[start:end]
            if draw < 1 and label in _names_by_label():
                name = list(random.choice(_names_by_label()[label]))
            moved.append((len(swapped), len(swapped) + len(name), label))
            swapped += name
        return swapped + words[position:], moved

    def _collect_decoys(self, words: list[str], mentions: list[Mention]) -> None:
        self._seen.update(word for start, end, _ in mentions for word in words[start:end])
        for word in words:
            if word not in self._seen:
                self._seen.add(word)
                if (
                    word.isalpha()
                    and len(word) > 2
                    and word not in load_dictionary().preferred_names
                ):
                    self._decoys.append(word)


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

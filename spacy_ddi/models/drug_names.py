"""The dictionary's names with their traits, for training the recogniser.

It keeps a hashed copy among its weights, so that a saved pipeline does not change with the
dictionary.
"""

from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

from spacy_ddi.linking.dictionary import load_dictionary
from spacy_ddi.words import split_words

_SOURCES = ("drugbank_id", "medline_plus_id", "wikipedia_url", "nhs_url", "mesh_id", "smiles")
# MeSH's branches for enzymes, proteins, nucleic acids and biological factors: seldom drugs.
_BIOLOGICAL_BRANCHES = ("D08", "D12", "D13", "D23")
_CLASS_BRANCH = "D27"
# DrugBank began with the approved drugs, and numbered experimental compounds after them.
_APPROVED_IDS = ("DB00001", "DB01400")
_EXPERIMENTAL_IDS = ("DB01650", "DB04770")
TRAITS = (
    *("listed", "brand", "preferred", "coined", "approved", "experimental"),
    *("class", "biological", "inorganic", *_SOURCES),
)


class DrugName(NamedTuple):
    words: tuple[str, ...]
    traits: frozenset[str]


@cache
def load_drug_names() -> list[DrugName]:
    dictionary = load_dictionary()
    names = []
    for name, preferred_names in sorted(dictionary.preferred_names.items()):
        drugs = [dictionary.drugs.get(preferred, {}) for preferred in preferred_names]
        branches = {tree[:3] for drug in drugs for tree in drug.get("mesh_tree", ())}
        ids = [drug["drugbank_id"] for drug in drugs if "drugbank_id" in drug]
        holds = {
            "listed": True,
            "brand": dictionary.name_facts.get(name, {}).get("is_brand"),
            "preferred": name in preferred_names,
            # Few brands are marked as such. Most are a word unlike the ingredient's name.
            "coined": name.isalpha() and not any(_alike(name, other) for other in preferred_names),
            "approved": any(_APPROVED_IDS[0] <= id_ < _APPROVED_IDS[1] for id_ in ids),
            "experimental": any(_EXPERIMENTAL_IDS[0] <= id_ < _EXPERIMENTAL_IDS[1] for id_ in ids),
            "class": _CLASS_BRANCH in branches,
            "biological": branches.intersection(_BIOLOGICAL_BRANCHES),
            "inorganic": "D01" in branches,
            **{source: any(source in drug for drug in drugs) for source in _SOURCES},
        }
        if words := tuple(split_words(name)):
            names.append(DrugName(words, frozenset(trait for trait in TRAITS if holds[trait])))
    return names


def _alike(name: str, other: str) -> bool:
    return SequenceMatcher(None, name, other).ratio() >= 0.7 or name in other

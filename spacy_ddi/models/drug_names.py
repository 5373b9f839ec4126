"""The name dictionary of the `drug-named-entity-recognition` package (MIT), for training.

The recogniser keeps a hashed copy among its weights, so that a saved pipeline does not change
with that package, and using one reads no pickle.
"""

import bz2
import pickle
from difflib import SequenceMatcher
from functools import cache
from importlib.metadata import distribution
from typing import Any, NamedTuple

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


class _PlainDataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        raise pickle.UnpicklingError(f"The name dictionary refers to code: {module}.{name}")


@cache
def load_drug_names() -> list[DrugName]:
    # Importing the package would take seconds and unpickle a cache from the home folder.
    package = distribution("drug-named-entity-recognition")
    path = package.locate_file("drug_named_entity_recognition/drug_ner_dictionary.pkl.bz2")
    with bz2.open(str(path)) as file:
        data = _PlainDataUnpickler(file).load()
    names = []
    for name, preferred_names in sorted(data["drug_variant_to_canonical"].items()):
        drugs = [data["drug_canonical_to_data"].get(preferred, {}) for preferred in preferred_names]
        branches = {tree[:3] for drug in drugs for tree in drug.get("mesh_tree", ())}
        ids = [drug["drugbank_id"] for drug in drugs if "drugbank_id" in drug]
        holds = {
            "listed": True,
            "brand": data["drug_variant_to_variant_data"].get(name, {}).get("is_brand"),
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

"""The name dictionary of the `drug-named-entity-recognition` package (MIT), for training.

The recogniser keeps a hashed copy among its weights, so that a saved pipeline does not change
with that package, and using one reads no pickle.
"""

import bz2
import pickle
from functools import cache
from importlib.metadata import distribution
from typing import Any, NamedTuple

from spacy_ddi.words import split_words

_SOURCES = ("drugbank_id", "medline_plus_id", "wikipedia_url", "nhs_url", "mesh_id", "smiles")
# MeSH's branches for enzymes, proteins, nucleic acids and biological factors: seldom drugs.
_BIOLOGICAL_BRANCHES = ("D08", "D12", "D13", "D23")
TRAITS = ("listed", "brand", "preferred", "biological", "inorganic", *_SOURCES)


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
        holds = {
            "listed": True,
            "brand": data["drug_variant_to_variant_data"].get(name, {}).get("is_brand"),
            "preferred": name in preferred_names,
            "biological": branches.intersection(_BIOLOGICAL_BRANCHES),
            "inorganic": "D01" in branches,
            **{source: any(source in drug for drug in drugs) for source in _SOURCES},
        }
        if words := tuple(split_words(name)):
            names.append(DrugName(words, frozenset(trait for trait in TRAITS if holds[trait])))
    return names

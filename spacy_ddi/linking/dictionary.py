"""The name dictionary of the `drug-named-entity-recognition` package (MIT)."""

import bz2
import io
import pickle
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

_FILE = "drug_named_entity_recognition/drug_ner_dictionary.pkl.bz2"


class Dictionary(NamedTuple):
    """Each field is by a lower-case name."""

    preferred_names: dict[str, list[str]]
    drugs: dict[str, dict[str, Any]]
    name_facts: dict[str, dict[str, Any]]


class _PlainDataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        raise pickle.UnpicklingError(f"The name dictionary refers to code: {module}.{name}")


@cache
def load_dictionary() -> Dictionary:
    # Importing the package would take seconds and unpickle a cache from the home folder.
    packed = Path(
        str(distribution("drug-named-entity-recognition").locate_file(_FILE))
    ).read_bytes()
    data = _PlainDataUnpickler(io.BytesIO(bz2.decompress(packed))).load()
    return Dictionary(
        data["drug_variant_to_canonical"],
        data["drug_canonical_to_data"],
        data["drug_variant_to_variant_data"],
    )

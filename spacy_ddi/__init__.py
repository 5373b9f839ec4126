"""Drug-drug interaction extraction for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Importing these registers the components, architectures, reader, scorers and tokenizer.
from spacy_ddi import tokenizer  # noqa: F401
from spacy_ddi.bundle import load
from spacy_ddi.corpus import reader, sampling  # noqa: F401
from spacy_ddi.errors import InputError
from spacy_ddi.evaluation import scorer  # noqa: F401
from spacy_ddi.interaction import Interaction, Subject, is_annotated, register_extensions
from spacy_ddi.models import cnn, dlstm, drug_spans, encoder_lstm, transformer  # noqa: F401
from spacy_ddi.pipeline import factories  # noqa: F401

if TYPE_CHECKING:
    from spacy_ddi.evidence import pool, records, select, to_dataframe
    from spacy_ddi.extraction import extract, read
    from spacy_ddi.writers.formats import write
    from spacy_ddi.writers.notebook import render

register_extensions()

__all__ = [
    "InputError",
    "Interaction",
    "Subject",
    "extract",
    "is_annotated",
    "load",
    "pool",
    "read",
    "records",
    "render",
    "select",
    "to_dataframe",
    "write",
]

# Every spaCy process imports this package, and few need the libraries of the readers and writers.
_LATE = {
    **dict.fromkeys(("pool", "records", "select", "to_dataframe"), "evidence"),
    **dict.fromkeys(("extract", "read"), "extraction"),
    "write": "writers.formats",
    "render": "writers.notebook",
}


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module 'spacy_ddi' has no attribute '{name}'")
    return getattr(import_module(f"spacy_ddi.{_LATE[name]}"), name)

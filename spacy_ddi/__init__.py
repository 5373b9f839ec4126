"""Drug-drug interaction extraction for spaCy."""

# Importing these registers the components, architectures, reader, scorers and tokenizer.
from spacy_ddi import tokenizer  # noqa: F401
from spacy_ddi.bundle import load
from spacy_ddi.corpus import reader, sampling  # noqa: F401
from spacy_ddi.errors import InputError
from spacy_ddi.evaluation import scorer  # noqa: F401
from spacy_ddi.interaction import Interaction, is_annotated, register_extensions
from spacy_ddi.models import cnn, dlstm, drug_spans, encoder_lstm, transformer  # noqa: F401
from spacy_ddi.pipeline import factories  # noqa: F401

register_extensions()

__all__ = ["InputError", "Interaction", "is_annotated", "load"]

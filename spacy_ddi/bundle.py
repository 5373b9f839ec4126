"""The pipeline that ships inside the package."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_model_from_path

BUNDLE = Path(__file__).parent / "weights"


def load(**overrides: Any) -> Language:
    """Load the bundled pipeline. `spacy.load("spacy_ddi")` calls this."""
    return load_model_from_path(BUNDLE, **overrides)

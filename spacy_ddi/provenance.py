"""What a training Doc remembers of the corpus that it came from."""

from typing import Any

from spacy.tokens import Doc

# The name is the format's version; docs/data.md describes the fields.
PROVENANCE = "ddi_source_v1"


def provenance(doc: Doc) -> dict[str, Any]:
    source: dict[str, Any] = doc.user_data.get(PROVENANCE, {})
    return source


def name_record(doc: Doc) -> str:
    """How an error message points to a Doc."""
    return str(provenance(doc).get("sentence") or f"the Doc {doc[:12].text!r}")

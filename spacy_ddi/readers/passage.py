"""What every reader gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Passage:
    """Whole sentences of one section of one document.

    source: The file, as the user named it.
    doc_id: The format's own identifier of the document, or else the file's name without suffix.
    """

    source: str
    doc_id: str
    section: str | None
    text: str

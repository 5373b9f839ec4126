"""The `ddi_sentences` component."""

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.tokens import Doc

from spacy_ddi.sentences import split_sentences


def set_sentences(doc: Doc) -> Doc:
    """Set our sentence boundaries, unless the Doc has its own. A parser after this keeps them."""
    if len(doc) and not doc.has_annotation("SENT_START"):
        starts = [start for start, _ in split_sentences(doc.text)[1:]]
        flags = np.full(len(doc), -1)
        flags[np.searchsorted(doc.to_array(IDX), [0, *starts], "right") - 1] = 1
        doc.from_array([SENT_START], flags.astype(np.uint64)[:, None])  # type: ignore[arg-type]
    return doc

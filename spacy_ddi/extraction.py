"""Passages of text in, a record for each statement out."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Span

from spacy_ddi.readers.passage import Passage

Record = dict[str, Any]

_BATCH_PASSAGES = 16


def extract_records(
    nlp: Language, passages: Iterable[Passage], *, jobs: int = 1
) -> Iterator[Record]:
    """The records of `spacy-ddi extract`, in the order of the text."""
    texts = (
        (p.text, {"source": p.source, "doc_id": p.doc_id, "section": p.section}) for p in passages
    )
    for doc, origin in nlp.pipe(texts, as_tuples=True, batch_size=_BATCH_PASSAGES, n_process=jobs):
        text = doc.text
        for ddi in doc._.ddis:
            # A parser leaves the white space between sentences in them.
            sentence = text[ddi.sent.start_char : ddi.sent.end_char].lstrip()
            start = ddi.sent.end_char - len(sentence)
            yield {
                **origin,
                "sentence": sentence.rstrip(),
                "type": ddi.type,
                "score": round(ddi.score, 4),
                "drug1": _describe(ddi.drug1, start),
                "drug2": _describe(ddi.drug2, start),
            }


def _describe(drug: Span, sentence_start: int) -> Record:
    return {
        "text": drug.text,
        "start": drug.start_char - sentence_start,
        "end": drug.end_char - sentence_start,
        "label": drug.label_,
    }

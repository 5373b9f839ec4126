"""Documents in, a record for each statement out."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from spacy_ddi.bundle import load
from spacy_ddi.errors import InputError
from spacy_ddi.readers.files import FileReader
from spacy_ddi.readers.passage import BREAK, Passage

Record = dict[str, Any]
Inputs = str | Path | Iterable[str | Path]

_BATCH_PASSAGES = 16


class Result(NamedTuple):
    """A passage, its Doc, and the records of its statements."""

    passage: Passage
    doc: Doc
    records: list[Record]


def read(
    inputs: Inputs, *, text_column: str | None = None, errors: list[InputError] | None = None
) -> Iterator[Passage]:
    """The passages of files, folders and archives.

    errors (list): Collects the errors of bad files and records, which are then passed over.
        Without it the first one is raised.
    """
    paths = [inputs] if isinstance(inputs, str | Path) else inputs
    for item in FileReader(text_column=text_column).read(paths):
        if isinstance(item, Passage):
            yield item
        elif errors is None:
            raise item
        else:
            errors.append(item)


def extract(
    passages: Iterable[Passage], nlp: Language | None = None, *, jobs: int = 1
) -> Iterator[Result]:
    """Run a pipeline, by default the bundled one, on passages."""
    pipeline = nlp or load()

    def inputs() -> Iterator[tuple[Doc, Passage]]:
        for passage in passages:
            doc = pipeline.make_doc(passage.text)
            doc._.ddi_subject = passage.subject or None
            yield doc, passage

    docs = pipeline.pipe(inputs(), as_tuples=True, batch_size=_BATCH_PASSAGES, n_process=jobs)
    for doc, passage in docs:
        yield Result(passage, doc, list(_records(passage, doc)))


def _records(passage: Passage, doc: Doc) -> Iterator[Record]:
    text = passage.text
    section_ends = list(accumulate(len(section.text) + len(BREAK) for section in passage.sections))
    for ddi in doc._.ddis:
        # A parser leaves the white space between sentences in them.
        sentence = text[ddi.sent.start_char : ddi.sent.end_char].lstrip()
        start = ddi.sent.end_char - len(sentence)
        yield {
            "source": passage.source,
            "doc_id": passage.doc_id,
            "title": passage.title,
            "url": passage.url,
            "section": passage.sections[bisect_right(section_ends, ddi.drug1.start_char)].name,
            "sentence": sentence.rstrip(),
            "type": ddi.type,
            "score": round(ddi.score, 4),
            "drug1": _describe(ddi["drug1"], start),
            "drug2": _describe(ddi["drug2"], start),
        }


def _describe(drug: Record, sentence_start: int) -> Record:
    is_named = drug["start"] is not None
    return {
        "text": drug["text"],
        "start": drug["start"] - sentence_start if is_named else None,
        "end": drug["end"] - sentence_start if is_named else None,
        "label": drug["label"],
        "id": drug.get("kb_id"),
        "name": drug.get("name"),
    }

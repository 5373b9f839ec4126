"""Plain text."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import PurePath
from typing import IO

from spacy_ddi.readers.decoding import open_text
from spacy_ddi.readers.passage import (
    MAX_SENTENCE_CHARACTERS,
    PASSAGE_CHARACTERS,
    Passage,
    Reading,
    Section,
    endless_sentence,
)
from spacy_ddi.sentences import split_sentences


def read_text(file: IO[bytes], source: str) -> Reading:
    with open_text(file, source) as text:
        for part in _whole_sentences(iter(partial(text.read, PASSAGE_CHARACTERS), ""), source):
            yield Passage(source, file_id(source), (Section(None, part),))


def file_id(source: str) -> str:
    """The id of a document that has none of its own."""
    return PurePath(source.rpartition("!")[2].removesuffix(".gz")).stem


def _whole_sentences(chunks: Iterable[str], source: str) -> Iterator[str]:
    pending = ""
    for chunk in chunks:
        sentences = split_sentences(pending) if pending else []
        # The last boundary may have been judged by half a word.
        if len(sentences) > 2:
            yield pending[: sentences[-2][0]]
            pending = pending[sentences[-2][0] :]
        if len(pending) > 2 * MAX_SENTENCE_CHARACTERS:
            raise endless_sentence(source)
        pending += chunk
    yield pending

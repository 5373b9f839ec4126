"""Plain text files."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import BinaryIO

from charset_normalizer import from_bytes

from spacy_ddi.errors import InputError
from spacy_ddi.readers.passage import Passage
from spacy_ddi.sentences import split_sentences

# A whole drug label has 0.2 MB of text.
MAX_TEXT_BYTES = 100_000_000
# This is spaCy's limit for a Doc.
MAX_SENTENCE_CHARACTERS = 1_000_000
_PASSAGE_CHARACTERS = 10_000

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_BINARY = re.compile(r"[\x00-\x06]")
# "beta-" at the end of a line belongs to the next word, unless that is "and gamma-".
_WRAPPED_HYPHEN = re.compile(r"(?<=\w-)[\r\n]\s*(?!(?:and|or|to)\s)(?=\w)", re.IGNORECASE)


def read_text(file: BinaryIO, source: str) -> Iterator[Passage]:
    """Cut a text into passages, with each sentence on one line and single spaces in it."""
    content = file.read(MAX_TEXT_BYTES + 1)
    if len(content) > MAX_TEXT_BYTES:
        raise InputError(f"{source}: over {MAX_TEXT_BYTES:,} bytes of text. Split the file.")
    text = decode(content, source)
    ranges = split_sentences(text)
    for start, end in ranges:
        if end - start > MAX_SENTENCE_CHARACTERS:
            raise InputError(
                f"{source}: from character {start:,}, over {MAX_SENTENCE_CHARACTERS:,} characters "
                "have no end of sentence. Put in blank lines."
            )
    sentences = (" ".join(_WRAPPED_HYPHEN.sub("", text[a:b]).split()) for a, b in ranges)
    for passage in _join_sentences(sentences):
        yield Passage(source, PurePath(source).stem, None, passage)


def decode(content: bytes, source: str) -> str:
    """Text from bytes in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    match = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None or _BINARY.search(text := str(match)):
        raise InputError(f"{source}: this is not a text file. Save its text as UTF-8.")
    return text


def _join_sentences(sentences: Iterator[str]) -> Iterator[str]:
    passage = ""
    for sentence in sentences:
        if passage and len(passage) + len(sentence) > _PASSAGE_CHARACTERS:
            yield passage
            passage = ""
        # The blank line keeps a heading apart from what follows it.
        passage += f"\n\n{sentence}" if passage else sentence
    if passage:
        yield passage

"""Bytes to text, whole or as a stream."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TextIO

from charset_normalizer import CharsetMatch, from_bytes

from spacy_ddi.errors import InputError

HEAD_BYTES = 1 << 20
# Of one line, JSON object or XML document. The largest drug labels have 5 MB.
MAX_RECORD_SIZE = 50_000_000

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_BINARY = re.compile(r"[\x00-\x06]")


def decode(content: bytes, source: str) -> str:
    """Text from bytes in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    return str(_detect(content, source))


def read_head(file: IO[bytes], source: str) -> tuple[str, str]:
    """The text at the start of a file, and the encoding. The file is rewound."""
    head = file.read(HEAD_BYTES)
    file.seek(0)
    if len(head) == HEAD_BYTES:
        # End on a whole character, whatever the encoding.
        head = head[: next((n for n in range(len(head), 0, -4) if head[n - 1] < 0x80), 0)]
    match = _detect(head, source)
    return str(match), "utf_8_sig" if match.encoding == "utf_8" else match.encoding


@contextmanager
def open_text(file: IO[bytes], source: str) -> Iterator[TextIO]:
    """The file as text, with every kind of line end read as a newline."""
    encoding = read_head(file, source)[1]
    text = io.TextIOWrapper(file, encoding)
    try:
        yield text
    except UnicodeError as error:
        raise InputError(
            f"{source}: it starts as {encoding} but does not go on so. Save it as UTF-8."
        ) from error
    finally:
        if not file.closed:
            text.detach()


def text_lines(file: IO[bytes], source: str) -> Iterator[str]:
    with open_text(file, source) as text:
        while line := text.readline(MAX_RECORD_SIZE):
            if len(line) == MAX_RECORD_SIZE:
                raise oversized_record(source)
            yield line


def oversized_record(source: str) -> InputError:
    return InputError(f"{source}: a record has over {MAX_RECORD_SIZE:,} bytes. Split it.")


def _detect(content: bytes, source: str) -> CharsetMatch:
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0)
    # Nearly any bytes are Windows-1252, so it comes last.
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None or _BINARY.search(str(match)):
        raise InputError(
            f"{source}: this is not a text file, nor of a format that is read. Save it as text."
        )
    return match

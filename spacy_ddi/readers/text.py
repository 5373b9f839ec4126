"""Plain text files."""

from charset_normalizer import from_bytes

from spacy_ddi.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(content: bytes, source: str) -> str:
    """Text from bytes in UTF-8, in UTF-16 or UTF-32 with a byte order mark, or in Windows-1252."""
    match = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0).best()
    text = "\0" if match is None else str(match)
    if "\0" in text:
        raise InputError(f"{source}: this is not a text file. Save its text as UTF-8.")
    return text

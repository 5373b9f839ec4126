"""JSON and JSON Lines. Each record's own fields tell whether it is a label, BioC or a row."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any, TextIO

import ijson

from spacy_ddi.errors import InputError
from spacy_ddi.readers import decoding
from spacy_ddi.readers.bioc import bioc_passage
from spacy_ddi.readers.openfda import label_passage
from spacy_ddi.readers.passage import Reading
from spacy_ddi.readers.tables import row_passage

_CONTAINERS = ("results", "documents", "PubTator3")
# Files are streamed from the first of these arrays that they open.
_PREFIXES = (*_CONTAINERS, "item.documents")


def read_json(file: IO[bytes], source: str, head: str, text_column: str | None) -> Reading:
    lines = head.strip().split("\n", 20)
    is_lines = sum(bool(re.fullmatch(r"\{.*\}\s*", line)) for line in lines) > 1
    is_lines |= source.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson"))
    records = _lines(file, source) if is_lines else _items(file, source, _prefix(head))
    for number, record in records:
        where = f"{source}: {'line' if is_lines else 'record'} {number}"
        try:
            yield from _passages(
                json.loads(record) if is_lines else record, source, number, text_column, where
            )
        except InputError as error:
            yield error
        except json.JSONDecodeError as error:
            yield InputError(f"{where}: not JSON ({error.msg}). Mend the line.")
        except (KeyError, TypeError, AttributeError, RecursionError) as error:
            yield InputError(f"{where}: a field is missing or malformed ({error}). Mend it.")


def _passages(
    record: Any, source: str, number: int, text_column: str | None, where: str
) -> Reading:
    if not isinstance(record, dict):
        raise InputError(f'{where}: it is no JSON object. Write it as {{"text": ...}}.')
    if inner := [key for key in _CONTAINERS if isinstance(record.get(key), list)]:
        for item in record[inner[0]]:
            yield from _passages(item, source, number, text_column, where)
    elif "passages" in record:
        yield bioc_passage(record, source)
    elif "openfda" in record or {"set_id", "effective_time"} <= record.keys():
        yield label_passage(record, source)
    else:
        yield row_passage(record, source, number, text_column, where)


def _lines(file: IO[bytes], source: str) -> Iterator[tuple[int, Any]]:
    return (
        (n, line) for n, line in enumerate(decoding.text_lines(file, source), 1) if line.strip()
    )


def _items(file: IO[bytes], source: str, prefix: str) -> Iterator[tuple[int, Any]]:
    with decoding.open_text(file, source) as text:
        stream = _Utf8(text, source)
        number = 0
        try:
            for number, item in enumerate(
                ijson.items(stream, prefix, use_float=True, multiple_values=True), 1
            ):
                stream.unread = 0
                yield number, item
        except ijson.JSONError as error:
            cause = str(error).splitlines()[0]
            problem = f"after record {number}: not JSON ({cause}). Get a whole copy."
            raise InputError(f"{source}: {problem}") from error


def _prefix(head: str) -> str:
    try:
        for prefix, event, _ in ijson.parse(head.encode()):
            if event == "start_array" and prefix in _PREFIXES:
                return f"{prefix}.item"
            if prefix == "item" and event == "end_map":
                break
    except ijson.JSONError:
        # The head ends anywhere. A fault within it is reported when the file is read.
        pass
    return "item" if head.lstrip().startswith("[") else ""


class _Utf8:
    """A text stream as the bytes that ijson reads, with a limit on the size of a record."""

    def __init__(self, text: TextIO, source: str) -> None:
        self.text = text
        self.source = source
        self.unread = 0

    def read(self, size: int) -> bytes:
        self.unread += size
        if self.unread > decoding.MAX_RECORD_SIZE:
            raise decoding.oversized_record(self.source)
        return self.text.read(size).encode()

"""JSON Lines: one record a line."""

import json
from collections.abc import Iterable
from typing import TextIO

from spacy_ddi.extraction import Record


def write_jsonl(records: Iterable[Record], file: TextIO) -> None:
    for record in records:
        file.write(json.dumps(record) + "\n")

"""JSON Lines: one record a line."""

import json
from collections.abc import Iterable
from typing import TextIO

from spacy_ddi.evidence import pool, records
from spacy_ddi.extraction import Result


def write_jsonl(results: Iterable[Result], file: TextIO, by_pair: bool) -> None:
    for record in pool(records(results)) if by_pair else records(results):
        file.write(json.dumps(record) + "\n")

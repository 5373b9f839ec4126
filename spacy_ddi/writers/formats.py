"""Writes results in the format asked for, to a file whole or not at all."""

import sys
from collections.abc import Iterable
from pathlib import Path

from spacy_ddi.errors import InputError
from spacy_ddi.extraction import Result
from spacy_ddi.writers.annotations import write_brat, write_docbin
from spacy_ddi.writers.files import new_folder, replacing
from spacy_ddi.writers.jsonl import write_jsonl
from spacy_ddi.writers.page import write_page
from spacy_ddi.writers.spreadsheets import write_csv, write_parquet, write_xlsx
from spacy_ddi.writers.table import write_table

_TEXT = {"table": write_table, "jsonl": write_jsonl, "csv": write_csv, "html": write_page}
_BINARY = {"xlsx": write_xlsx, "parquet": write_parquet}
_ANNOTATION = {"brat": (write_brat, new_folder), "docbin": (write_docbin, replacing)}
FORMATS = (*_TEXT, *_BINARY, *_ANNOTATION)
_SUFFIXES = {".txt": "table", ".ndjson": "jsonl", ".htm": "html", ".spacy": "docbin"}
_SUFFIXES |= {f".{name}": name for name in ("jsonl", "csv", "html", "xlsx", "parquet")}


def write(
    results: Iterable[Result],
    output: str | Path | None = None,
    *,
    format: str | None = None,
    by_pair: bool = False,
) -> None:
    """Write to a file, a brat folder or standard output.

    format (str): By default, by the suffix; else a table on a terminal and JSON Lines in a pipe.
    by_pair (bool): One row for each pair of drugs, in place of one for each statement.
    """
    path = None if output is None else Path(output)
    format = format or _default_format(path)
    if format not in FORMATS:
        raise InputError(f"There is no format '{format}'. Choose from {', '.join(FORMATS)}.")
    if path is None:
        if format not in _TEXT:
            raise InputError(f"The format {format} cannot be printed. Name an output with -o.")
        _TEXT[format](results, sys.stdout, by_pair)
    elif format in _ANNOTATION:
        if by_pair:
            raise InputError(f"{path}: {format} holds texts, not pairs. Leave out --by-pair.")
        write_texts, drafting = _ANNOTATION[format]
        with drafting(path) as draft:
            write_texts(results, draft)
    elif format in _BINARY:
        with replacing(path) as draft:
            _BINARY[format](results, draft, by_pair)
    else:
        # Excel reads a CSV file as UTF-8 only after a byte order mark.
        encoding = "utf-8-sig" if format == "csv" else "utf-8"
        with replacing(path) as draft, draft.open("w", encoding=encoding, errors="replace") as file:
            _TEXT[format](results, file, by_pair)


def _default_format(path: Path | None) -> str:
    if path is None:
        return "table" if sys.stdout.isatty() else "jsonl"
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"{path}: the suffix names no format. Use {', '.join(_SUFFIXES)}, or add --format."
        )
    return _SUFFIXES[path.suffix.lower()]

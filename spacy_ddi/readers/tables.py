"""Rows that have a text column: CSV, TSV and JSON Lines."""

import re
from collections.abc import Mapping
from typing import IO, Any

from spacy_ddi.errors import InputError
from spacy_ddi.readers.decoding import text_lines
from spacy_ddi.readers.delimited import column_key, read_rows
from spacy_ddi.readers.passage import BREAK, Passage, Reading, Section, literature_url, one_line
from spacy_ddi.readers.text import file_id

TEXT_COLUMNS = (
    *("text", "abstract", "sentence", "paragraph", "passage", "body", "content", "full text"),
    *("abstract text", "abstract note", "drug interactions"),
)
_ID_COLUMNS = ("id", "doc id", "pmid", "pubmed id", "set id", "doi")


def text_columns(chosen: str | None) -> tuple[str, ...]:
    return (column_key(chosen),) if chosen else TEXT_COLUMNS


def read_table(file: IO[bytes], source: str, text_column: str | None) -> Reading:
    rows = read_rows(text_lines(file, source), source, text_columns(text_column))
    if rows is None:
        raise _no_clear_column(source, text_column, [])
    for line, row in rows:
        yield row if isinstance(row, InputError) else row_passage(row, source, line, text_column)


def row_passage(
    record: Mapping[str, Any], source: str, line: int, text_column: str | None, where: str = ""
) -> Passage:
    """A title is read with the text. A row without an id is known by its line."""
    row = {column_key(key): value for key, value in record.items()}
    found = [column for column in text_columns(text_column) if column in row]
    if len(found) != 1:
        raise _no_clear_column(where or source, text_column, found)
    text = row[found[0]] or ""
    parts = text if isinstance(text, list) else [text]
    if not all(isinstance(part, str) for part in parts):
        raise InputError(f"{where or source}: its '{found[0]}' is not text. Make it a string.")
    ids = {key: _as_id(row[key]) for key in _ID_COLUMNS if row.get(key) not in (None, "")}
    title = one_line(str(row.get("title") or "")) or None
    sections = [Section("title", title)] if title and found[0] != "title" else []
    sections.append(Section(one_line(str(row.get("section") or "")) or None, BREAK.join(parts)))
    doc_id = next(iter(ids.values()), f"{file_id(source)}:{line}")
    url = literature_url(ids.get("pmid") or ids.get("pubmed id", ""))
    return Passage(source, doc_id, tuple(sections), title, url)


def _as_id(value: Any) -> str:
    # pandas writes 77.0 where a column of whole numbers has a gap.
    return re.sub(r"^(\d+)\.0$", r"\1", str(value).strip())


def _no_clear_column(where: str, chosen: str | None, found: list[str]) -> InputError:
    problem = f"there is no column '{chosen}'" if chosen else "it has no clear text column"
    detail = f" ({' or '.join(found)}?)" if found else ""
    return InputError(f"{where}: {problem}{detail}. Name the one to read with --text-column.")

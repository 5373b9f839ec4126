"""The rows of CSV and TSV files, as spreadsheets save them."""

import csv
from collections.abc import Collection, Iterator
from itertools import chain, islice

from spacy_ddi.errors import InputError
from spacy_ddi.readers.decoding import MAX_RECORD_SIZE

DELIMITERS = "\t;,|"
# A title, notes and empty rows may stand above the header.
HEADER_LINES = 20

Rows = Iterator[tuple[int, dict[str, str] | InputError]]


def column_key(name: str) -> str:
    return " ".join(name.lower().replace("_", " ").split())


def find_header(lines: list[str], wanted: Collection[str]) -> tuple[int, str] | None:
    """The index and the delimiter of the first widest line that names a wanted column."""
    headers = [
        (-len(cells), number, DELIMITERS.index(delimiter))
        for number, line in enumerate(lines[:HEADER_LINES])
        for delimiter in DELIMITERS
        if len(line) < 100_000
        for cells in csv.reader([line], delimiter=delimiter)
        if any(column_key(cell) in wanted for cell in cells)
    ]
    if not headers:
        return None
    # A line of one cell above a wider header is a title.
    _, number, delimiter = min(headers, key=lambda h: (h[0] == -1, h[1], h[0], h[2]))
    return number, DELIMITERS[delimiter]


def read_rows(lines: Iterator[str], source: str, wanted: Collection[str]) -> Rows | None:
    """Each filled row by `column_key`, with its line number; None without a wanted column."""
    top = list(islice(lines, HEADER_LINES))
    if (header := find_header(top, wanted)) is None:
        return None
    skipped, delimiter = header
    return _rows(chain(top[skipped:], lines), delimiter, skipped, source)


def _rows(lines: Iterator[str], delimiter: str, skipped: int, source: str) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_SIZE))
    # An unclosed quote would swallow the rows after it. But many TSV files quote nothing.
    reader = csv.reader(lines, delimiter=delimiter, strict=delimiter != "\t")
    line = skipped + 1
    try:
        keys = list(map(column_key, next(reader)))
        for cells in reader:
            line = skipped + reader.line_num
            if any(map(str.strip, cells[len(keys) :])):
                problem = f"it has {len(cells)} cells for {len(keys)} columns. Quote its text."
                yield line, InputError(f"{source}: line {line}: {problem}")
            elif any(map(str.strip, cells)):
                yield line, _by_key(keys, cells)
    except csv.Error as error:
        raise InputError(f"{source}: after line {line}: {error}. Mend its quotes.") from error


def _by_key(keys: list[str], cells: list[str]) -> dict[str, str]:
    row = dict.fromkeys(keys, "")
    for key, cell in zip(keys, cells, strict=False):
        # Columns of one name are read as one.
        row[key] += f"\n\n{cell}" if row[key] else cell
    return row

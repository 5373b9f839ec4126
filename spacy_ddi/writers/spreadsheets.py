"""CSV, XLSX and Parquet. In all three, text stays text."""

import csv
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import xlsxwriter
from spacy.util import minibatch

from spacy_ddi.errors import require
from spacy_ddi.evidence import columns, rows
from spacy_ddi.extraction import Result

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
# Excel's limits. It counts a rare character as two.
_SHEET_ROWS = 1_048_575
_CELL_CHARACTERS = 32_767
_WIDTHS = {"sentence": 90, "evidence": 120, "section": 30, "title": 30}
_PARQUET_ROWS = 10_000


def write_csv(results: Iterable[Result], file: TextIO, by_pair: bool) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns(by_pair))
    for row in rows(results, by_pair):
        # A spreadsheet would run such a cell as a formula.
        writer.writerow(
            f"'{v}" if isinstance(v, str) and v.startswith(_FORMULA_STARTS) else v for v in row
        )


def write_xlsx(results: Iterable[Result], path: Path, by_pair: bool) -> None:
    """Rows past a sheet's limit go to the next sheet, and text past a cell's to further columns."""
    names = list(columns(by_pair))
    remaining = rows(results, by_pair)
    with xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True}) as book:
        bold = book.add_format({"bold": True})
        first = list(islice(remaining, 1))
        while first or not book.worksheets():
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(names):
                sheet.set_column(column, column, _WIDTHS.get(name, 15))
            sheet.write_row(0, 0, names, bold)
            number = 0
            for number, row in enumerate(chain(first, islice(remaining, _SHEET_ROWS - 1)), 1):
                _write_row(sheet, number, row)
            sheet.autofilter(0, 0, number, len(names) - 1)
            first = list(islice(remaining, 1))


def write_parquet(results: Iterable[Result], path: Path, by_pair: bool) -> None:
    arrow, parquet = require("pyarrow", "tables"), require("pyarrow.parquet", "tables")
    types = {str: arrow.string(), int: arrow.int64(), float: arrow.float64()}
    schema = arrow.schema({name: types[kind] for name, kind in columns(by_pair).items()})
    with parquet.ParquetWriter(path, schema) as writer:
        for batch in minibatch(rows(results, by_pair), _PARQUET_ROWS):
            writer.write_table(
                arrow.table(list(map(list, zip(*batch, strict=True))), schema=schema)
            )


def _write_row(sheet: Any, number: int, row: list[Any]) -> None:
    overflow = []
    for column, value in enumerate(row):
        if isinstance(value, str):
            size = (
                _CELL_CHARACTERS if max(value, default="") < "\U00010000" else _CELL_CHARACTERS // 2
            )
            sheet.write_string(number, column, value[:size])
            overflow += [value[start : start + size] for start in range(size, len(value), size)]
        elif value is not None:
            sheet.write_number(number, column, value)
    for column, value in enumerate(overflow, len(row)):
        sheet.write_string(number, column, value)

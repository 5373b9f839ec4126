"""A table for people to read."""

import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from spacy.util import minibatch

from spacy_ddi.extraction import Record

# Rows appear as they are found, in blocks of this many.
_BLOCK_ROWS = 100
_FILE_WIDTH = 120
# A terminal would obey these.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def write_table(records: Iterable[Record], file: TextIO) -> None:
    console = Console(file=file, width=None if file.isatty() else _FILE_WIDTH)
    for source, rows in groupby(records, itemgetter("source")):
        console.print(_plain(source, "bold underline"))
        for number, block in enumerate(minibatch(rows, _BLOCK_ROWS)):
            console.print(_table(block, with_header=number == 0))


def _table(records: list[Record], *, with_header: bool) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_header=with_header, show_edge=False, expand=True)
    table.add_column("Drug 1", ratio=2, overflow="fold")
    table.add_column("Drug 2", ratio=2, overflow="fold")
    table.add_column("Type", width=9, overflow="fold")
    table.add_column("Score", width=5)
    table.add_column("Sentence", ratio=5, overflow="fold")
    previous = None
    for record in records:
        sentence = record["sentence"]
        table.add_row(
            _plain(record["drug1"]["text"], "bold"),
            _plain(record["drug2"]["text"], "bold"),
            _plain(record["type"]),
            f"{record['score']:.2f}",
            _plain("(as above)", "dim") if sentence == previous else _plain(sentence),
        )
        previous = sentence
    return table


def _plain(text: str, style: str = "") -> Text:
    return Text(_CONTROL.sub("\ufffd", text), style)

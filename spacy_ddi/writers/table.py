"""A table for people to read."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from spacy.util import minibatch

from spacy_ddi.evidence import pool, records
from spacy_ddi.extraction import Record, Result
from spacy_ddi.readers.text import file_id

# Rows appear as they are found, in blocks of this many.
_BLOCK_ROWS = 100
_FILE_WIDTH = 120
# A terminal would obey these.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def write_table(results: Iterable[Result], file: TextIO, by_pair: bool) -> None:
    console = Console(file=file, width=None if file.isatty() else _FILE_WIDTH)
    if by_pair:
        _print_blocks(console, map(_best_statement, pool(records(results))))
        return
    for source, rows in groupby(records(results), _heading):
        console.print(_plain(source, "bold underline"))
        _print_blocks(console, rows)


def _heading(record: Record) -> str:
    is_own_file = record["doc_id"] == file_id(record["source"])
    return str(record["source"] if is_own_file else f"{record['source']}: {record['doc_id']}")


def _best_statement(pair: Record) -> Record:
    counts = f"{pair['statements']} statement(s) in {pair['documents']} document(s)"
    return {
        "drug1": {"text": pair["drug1"]["name"]},
        "drug2": {"text": pair["drug2"]["name"]},
        "type": " ".join(pair["types"]),
        "score": pair["score"],
        "sentence": f"{counts}, such as: {pair['evidence'][0]['sentence']}",
    }


def _print_blocks(console: Console, rows: Iterable[Record]) -> None:
    for number, block in enumerate(minibatch(rows, _BLOCK_ROWS)):
        console.print(_table(block, with_header=number == 0))


def _table(rows: list[Record], *, with_header: bool) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_header=with_header, show_edge=False, expand=True)
    table.add_column("Drug 1", ratio=2, overflow="fold")
    table.add_column("Drug 2", ratio=2, overflow="fold")
    table.add_column("Type", width=9, overflow="fold")
    table.add_column("Score", width=5)
    table.add_column("Sentence", ratio=5, overflow="fold")
    previous = None
    for record in rows:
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

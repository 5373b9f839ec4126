"""One HTML file that works offline: the pairs, their evidence, and each drug's partners."""

import json
from collections.abc import Hashable, Iterable
from importlib.resources import files
from typing import Any, TextIO

from spacy_ddi.evidence import pool, records
from spacy_ddi.extraction import Record, Result


def write_page(results: Iterable[Result], file: TextIO, by_pair: bool) -> None:
    """The page always pools by pair."""
    # Statements share their drugs, sentences and places, so the page holds each of those once.
    tables: dict[str, dict[Hashable, int]] = {"drugs": {}, "sentences": {}, "places": {}}

    def number(table: str, value: Hashable) -> int:
        return tables[table].setdefault(value, len(tables[table]))

    def statement(record: Record) -> list[Any]:
        place = (
            record["doc_id"],
            record["title"],
            record["section"],
            record["url"],
            record["source"],
        )
        marks = [
            [d["start"], d["end"]] if d["start"] is not None else d["text"]
            for d in (record["drug1"], record["drug2"])
        ]
        return [
            number("sentences", record["sentence"]),
            number("places", place),
            record["type"],
            record["score"],
            marks,
        ]

    pairs = [
        {
            "drugs": [
                number("drugs", (pair[d]["name"], pair[d]["id"])) for d in ("drug1", "drug2")
            ],
            "documents": pair["documents"],
            "evidence": list(map(statement, pair["evidence"])),
        }
        for pair in pool(records(results))
    ]
    data = json.dumps(
        {"pairs": pairs, **{name: list(t) for name, t in tables.items()}}, separators=(",", ":")
    )
    assets = files("spacy_ddi.writers")
    page = (assets / "page.html").read_text("utf-8")
    page = page.replace("/*SCRIPT*/", (assets / "page.js").read_text("utf-8"))
    # Nothing in a sentence can then close the element that holds the data.
    file.write(page.replace("/*DATA*/", data.replace("<", "\\u003c")))

"""Filters records, pools them by drug pair, and lays them out as rows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from spacy_ddi.errors import require
from spacy_ddi.extraction import Record, Result
from spacy_ddi.linking.vocabulary import Ingredient, link
from spacy_ddi.words import fold

_DRUG_COLUMNS = {"text": str, "start": int, "end": int, "label": str, "id": str, "name": str}
_STATEMENT_COLUMNS: dict[str, type] = {
    **{f"{drug}_{key}": kind for drug in ("drug1", "drug2") for key, kind in _DRUG_COLUMNS.items()},
    "type": str,
    "score": float,
    **dict.fromkeys(("sentence", "section", "doc_id", "title", "url", "source"), str),
}
_PAIR_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("drug1_name", "drug1_id", "drug2_name", "drug2_id", "types"), str),
    "score": float,
    "documents": int,
    "statements": int,
    "evidence": str,
}


def select(
    results: Iterable[Result],
    *,
    drugs: Collection[str] = (),
    types: Collection[str] = (),
    min_score: float = 0.0,
    vocabulary: Mapping[str, Ingredient] | None = None,
) -> Iterator[Result]:
    """Keep the records that have one of the drugs, by any name or id, and one of the types."""
    wanted = {*map(fold, drugs), *(fold(i.name) for drug in drugs if (i := link(drug, vocabulary)))}
    kinds = set(map(fold, types))

    def is_wanted(record: Record) -> bool:
        names = (
            record[drug][key] or "" for drug in ("drug1", "drug2") for key in ("text", "name", "id")
        )
        return (
            record["score"] >= min_score
            and (not kinds or fold(record["type"]) in kinds)
            and (not wanted or not wanted.isdisjoint(map(fold, names)))
        )

    for result in results:
        if kept := list(filter(is_wanted, result.records)):
            yield result._replace(records=kept)


def records(results: Iterable[Result]) -> Iterator[Record]:
    return (record for result in results for record in result.records)


def pool(statements: Iterable[Record]) -> list[Record]:
    """One record for each pair of drugs, with its statements as `evidence`; best first."""
    by_pair = defaultdict(list)
    drugs: dict[str, Record] = {}
    for statement in statements:
        keys = []
        for drug in (statement["drug1"], statement["drug2"]):
            name = drug["name"] or fold(drug["text"])
            keys.append(key := drug["name"] or drug["id"] or name)
            drugs.setdefault(key, {"name": name, "id": drug["id"]})
        by_pair[min(keys), max(keys)].append(statement)
    pairs = [
        {
            "drug1": drugs[first],
            "drug2": drugs[second],
            "types": sorted({statement["type"] for statement in evidence}),
            "score": max(statement["score"] for statement in evidence),
            "documents": len(set(map(_document, evidence))),
            "statements": len(evidence),
            "evidence": sorted(evidence, key=lambda statement: -statement["score"]),
        }
        for (first, second), evidence in sorted(by_pair.items())
    ]
    return sorted(
        pairs, key=lambda pair: (pair["documents"], pair["statements"], pair["score"]), reverse=True
    )


def columns(by_pair: bool) -> dict[str, type]:
    return _PAIR_COLUMNS if by_pair else _STATEMENT_COLUMNS


def rows(results: Iterable[Result], by_pair: bool) -> Iterator[list[Any]]:
    """The values of `columns` for each statement or each pair."""
    for record in pool(records(results)) if by_pair else records(results):
        flat = record | {
            f"{d}_{key}": v for d in ("drug1", "drug2") for key, v in record[d].items()
        }
        if by_pair:
            quotes = (f"[{s['doc_id']}] {s['sentence']}" for s in record["evidence"])
            flat |= {
                "types": ", ".join(record["types"]),
                "evidence": "\n".join(dict.fromkeys(quotes)),
            }
        yield [flat[column] for column in columns(by_pair)]


def to_dataframe(results: Iterable[Result], *, by_pair: bool = False) -> Any:
    """A pandas DataFrame with the columns of the CSV output."""
    frame = require("pandas", "tables").DataFrame(
        rows(results, by_pair), columns=list(columns(by_pair))
    )
    return frame.astype({name: "Int64" for name, kind in columns(by_pair).items() if kind is int})


def _document(statement: Record) -> tuple[str, str]:
    """An abstract counts once however many files hold it, but two files' "row 1" are two."""
    doc_id = statement["doc_id"]
    return ("" if statement["url"] or doc_id.startswith("10.") else statement["source"], doc_id)

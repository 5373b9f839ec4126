"""Reads the run files of SemEval-2013 task 9, and sets them beside the gold annotation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from spacy_ddi.corpus.ddi_xml import OFFSETS, read_offsets
from spacy_ddi.errors import InputError
from spacy_ddi.evaluation.scorer import Tally, mention_parts
from spacy_ddi.pipeline.mentions import SPANS_KEY
from spacy_ddi.provenance import provenance
from spacy_ddi.readers.decoding import decode

_DRUG_LINE = re.compile(rf"([^|]+)\|({OFFSETS})\|.*\|([^|]+)")
_PAIR_LINE = re.compile(
    r"([^|]+)\|([^|]+)\|([^|]+)\|(?:0\|null|1\|(?!null$)([^|]+))", re.IGNORECASE
)


class Line(NamedTuple):
    """`place` is a set of two mention ids, or a mention's parts. `type` is None for a 0."""

    number: int
    place: Any
    type: str | None


@dataclass(frozen=True)
class Run:
    path: Path
    finds_drugs: bool
    by_sentence: dict[str, list[Line]]


class Outcome(NamedTuple):
    """What a run made of one pair of gold mentions. A type of None is no interaction."""

    drug1: Span
    drug2: Span
    gold: str | None
    predicted: str | None


def read_run(path: Path) -> Run:
    """Read a run of task 9.1 (drugs) or 9.2 (pairs), as its first line shows."""
    lines = enumerate(decode(path.read_bytes(), str(path)).splitlines(), 1)
    filled = [(n, re.sub(r"\s*\|\s*", "|", line.strip())) for n, line in lines if line.strip()]
    if not filled:
        raise InputError(f"{path}: it is empty. Write a run with `spacy-ddi predict`.")
    finds_drugs = bool(_DRUG_LINE.fullmatch(filled[0][1]))
    by_sentence = defaultdict(list)
    for number, line in filled:
        match = (_DRUG_LINE if finds_drugs else _PAIR_LINE).fullmatch(line)
        if match is None:
            raise InputError(
                f"{path}: line {number}: cannot read {line[:60]!r}. Write 'sentence|entity|entity|"
                "1|type' or '...|0|null' on every line, or 'sentence|start-end|text|type'."
            )
        place = read_offsets(match[2]) if finds_drugs else frozenset(match.group(2, 3))
        kind = match.groups()[-1]
        by_sentence[match[1]].append(Line(number, place, kind and kind.lower()))
    return Run(path, finds_drugs, dict(by_sentence))


def pair_outcomes(run: Run, docs: list[Doc]) -> list[Outcome]:
    """Every pair of the Docs. One that the run omits counts as called no interaction."""
    if run.finds_drugs:
        raise InputError(f"{run.path}: this run finds drugs. Give one that types pairs (task 9.2).")
    outcomes = []
    for doc, lines in _with_lines(run, docs):
        pairs = {
            frozenset((a.id_, b.id_)): (a, b) for a, b in combinations(doc.spans[SPANS_KEY], 2)
        }
        predicted: dict[frozenset[str], str | None] = {}
        for line in lines:
            where = f"{run.path}: line {line.number}"
            if line.place not in pairs:
                raise InputError(f"{where}: its sentence has no such pair. Check the entity ids.")
            if predicted.setdefault(line.place, line.type) != line.type:
                raise InputError(f"{where}: an earlier line types this pair otherwise. Drop one.")
        gold = {frozenset((ddi.drug1.id_, ddi.drug2.id_)): ddi.type for ddi in doc._.ddis}
        outcomes += [Outcome(*two, gold.get(ids), predicted.get(ids)) for ids, two in pairs.items()]
    return outcomes


def score_outcomes(outcomes: Iterable[Outcome]) -> dict[str, Any]:
    tally = Tally()
    for outcome in outcomes:
        if outcome.predicted or outcome.gold:
            items = ([(0, kind)] if kind else [] for kind in (outcome.predicted, outcome.gold))
            tally.add(outcome.drug1.doc, *items)
    return tally.figures()


def score_run(run: Run, docs: list[Doc]) -> dict[str, Any]:
    if not run.finds_drugs:
        return score_outcomes(pair_outcomes(run, docs))
    tally = Tally()
    for doc, lines in _with_lines(run, docs):
        gold = [(mention_parts(drug), drug.label_) for drug in doc.spans[SPANS_KEY]]
        tally.add(doc, {(line.place, str(line.type)) for line in lines}, gold)
    return tally.figures()


def _with_lines(run: Run, docs: list[Doc]) -> Iterator[tuple[Doc, list[Line]]]:
    ids = [provenance(doc).get("sentence", "") for doc in docs]
    for unknown in run.by_sentence.keys() - set(ids):
        raise InputError(
            f"{run.path}: line {run.by_sentence[unknown][0].number}: the gold data has no "
            f"sentence '{unknown}'. Name the corpus that the run was made on."
        )
    for doc, sentence in zip(docs, ids, strict=True):
        yield doc, run.by_sentence.get(sentence, [])

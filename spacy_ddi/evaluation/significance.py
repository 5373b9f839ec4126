"""Whether two runs really differ: McNemar's test, and a bootstrap over documents."""

import math
from collections import defaultdict
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_ddi.evaluation.runs import Outcome
from spacy_ddi.provenance import provenance

RESAMPLES = 2000


def compare_runs(runs: dict[str, list[Outcome]]) -> dict[str, Any]:
    """Each run's micro-F1 and each two runs' difference, with 95% intervals, and McNemar's test.

    The runs must be over the same pairs.
    """
    counts = {name: _counts_by_document(outcomes) for name, outcomes in runs.items()}
    documents = len(next(iter(counts.values())))
    # All runs get the same resamples, so that a difference is paired.
    draws = np.random.default_rng(0).multinomial(documents, [1 / documents] * documents, RESAMPLES)
    whole = {name: float(_f1(rows.sum(axis=0))) for name, rows in counts.items()}
    resampled = {name: _f1(draws @ rows) for name, rows in counts.items()}
    return {
        "runs": {
            name: {"f1": whole[name], "interval": _interval(resampled[name])} for name in runs
        },
        "pairs": [
            {
                "runs": [a, b],
                "difference": whole[a] - whole[b],
                "interval": _interval(resampled[a] - resampled[b]),
                **mcnemar(runs[a], runs[b]),
            }
            for a, b in combinations(runs, 2)
        ],
    }


def mcnemar(first: list[Outcome], second: list[Outcome]) -> dict[str, float]:
    """The test, with Edwards' continuity correction, on the pairs that just one run gets right."""
    leads = [
        (a.predicted == a.gold) - (b.predicted == b.gold)
        for a, b in zip(first, second, strict=True)
    ]
    chi2 = max(abs(sum(leads)) - 1, 0) ** 2 / max(sum(map(abs, leads)), 1)
    return {"chi2": chi2, "p": math.erfc(math.sqrt(chi2 / 2))}


def _counts_by_document(outcomes: list[Outcome]) -> NDArray[np.int64]:
    """For each document with a pair: true positives, and predicted plus gold positives."""
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for drug, _, gold, predicted in outcomes:
        row = counts[provenance(drug.doc)["document"]]
        row[0] += bool(gold) and gold == predicted
        row[1] += bool(gold) + bool(predicted)
    return np.array(list(counts.values()))


def _f1(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    scores: NDArray[np.float64] = 2 * counts[..., 0] / np.maximum(counts[..., 1], 1)
    return scores


def _interval(samples: NDArray[np.float64]) -> list[float]:
    return [float(bound) for bound in np.quantile(samples, [0.025, 0.975])]

"""Collects the studies' scores into benchmarks/results/papers.json, and prints them as tables.

Run it in the project's folder, after the workflows of docs/papers.md.
"""

import json
from pathlib import Path
from typing import Any

from spacy.vocab import Vocab

from spacy_ddi.corpus.reader import read_docs
from spacy_ddi.evaluation.report import Study, read_study
from spacy_ddi.evaluation.runs import score_outcomes
from spacy_ddi.evaluation.significance import compare_runs
from spacy_ddi.pipeline.candidates import find_candidates
from spacy_ddi.pipeline.filters import FILTERS
from spacy_ddi.pipeline.gold import label_pairs

RESULTS = Path("benchmarks/results/papers.json")
# Each study's corpus, and the run that the others are compared with.
STUDIES = {
    "cnn": ("corpus", "baseline"),
    "dlstm": ("corpus", "word2vec"),
    "filter-sizes": ("corpus", "2-4-6"),
    "ablations": ("corpus", "whole"),
    "pk-ddi": ("corpus/pk-ddi", "three-channels"),
}


def percent(share: float) -> float:
    return round(100 * share, 2)


def summarize(study: Study, name: str, reference: str) -> dict[str, Any]:
    outcomes = study.test[name]
    scores = score_outcomes(outcomes)
    summary = {
        "dev_f1": percent(score_outcomes(study.dev[name])["f"]),
        "p": percent(scores["p"]),
        "r": percent(scores["r"]),
        "f1": percent(scores["f"]),
        "accuracy": percent(sum(o.gold == o.predicted for o in outcomes) / len(outcomes)),
        "positives": scores["tp"] + scores["fn"],
        "f1_by": {
            part: percent(row["f"])
            for part, row in (scores["per_type"] | scores["per_corpus"]).items()
        },
    }
    if name != reference:
        [pair] = compare_runs({run: study.test[run] for run in (name, reference)})["pairs"]
        interval = list(map(percent, pair["interval"]))
        summary["against"] = {
            "run": reference,
            "interval": interval,
            "chi2": round(pair["chi2"], 1),
        }
    return summary


def filter_counts(*splits: str) -> dict[str, int]:
    counts = {"negatives": 0, "positives": 0}
    for split in splits:
        for doc in read_docs(Path(f"corpus/{split}.spacy"), Vocab()):
            drugs = list(doc.spans["drugs"])
            gold = label_pairs(doc, find_candidates(doc, drugs), list(FILTERS))
            kept = [kind for window in gold for kind in window.types]
            positives = len(doc._.ddis) - sum(map(bool, kept))
            counts["positives"] += positives
            counts["negatives"] += len(drugs) * (len(drugs) - 1) // 2 - len(kept) - positives
    return counts


def main() -> None:
    # A study that was not run here keeps its recorded scores.
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    for name, (corpus, reference) in STUDIES.items():
        if not (Path("studies") / name / reference / "test.txt").exists():
            continue
        study = read_study(Path("studies") / name, Path(corpus))
        runs = {run: summarize(study, run, reference) for run in study.test}
        results[name] = {"runs": runs}
        if name in ("cnn", "dlstm"):
            chosen = max(runs, key=lambda run: runs[run]["dev_f1"])
            results[name] = {"f1": runs[chosen]["f1"], "best_on_dev": chosen, "runs": runs}
        print(f"\n{name}")
        for run, row in runs.items():
            print(f"| {run} |", " | ".join(str(value) for value in row.values()), "|")
    results["filtered"] = {"train": filter_counts("train", "dev"), "test": filter_counts("test")}
    print(results["filtered"])
    RESULTS.write_text(json.dumps(results, indent=1) + "\n")


if __name__ == "__main__":
    main()

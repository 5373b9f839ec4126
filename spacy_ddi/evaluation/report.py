"""One self-contained HTML page on the runs of a study."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import srsly
from jinja2 import Environment, PackageLoader, StrictUndefined

from spacy_ddi.corpus.gold_sets import read_set_holding
from spacy_ddi.errors import InputError
from spacy_ddi.evaluation import figures
from spacy_ddi.evaluation.runs import Outcome, pair_outcomes, read_run, score_outcomes
from spacy_ddi.evaluation.significance import compare_runs
from spacy_ddi.interaction import char_range

TRAINING_LOG = "training.jsonl"
_NONE = "none"


@dataclass(frozen=True)
class Study:
    """Each field is by the name of the run."""

    dev: dict[str, list[Outcome]]
    test: dict[str, list[Outcome]]
    logs: dict[str, list[Any]]


def read_study(folder: Path, gold: Path) -> Study:
    """Read each folder within that has the run files dev.txt and test.txt."""
    folders = {
        str(file.parent.relative_to(folder)): file.parent
        for file in sorted(folder.rglob("test.txt"))
    }
    if not folders:
        raise InputError(f"{folder}: no finished run. Name a study's folder, such as studies/cnn.")
    dev, test = (
        read_outcomes({name: path / f"{split}.txt" for name, path in folders.items()}, gold)
        for split in ("dev", "test")
    )
    logs = {name: path / TRAINING_LOG for name, path in folders.items()}
    return Study(
        dev, test, {n: list(srsly.read_jsonl(log)) for n, log in logs.items() if log.exists()}
    )


def read_outcomes(files: dict[str, Path], gold: Path) -> dict[str, list[Outcome]]:
    """Several runs, over the same pairs."""
    runs = {name: read_run(file) for name, file in files.items()}
    sentences = {sentence for run in runs.values() for sentence in run.by_sentence}
    docs = read_set_holding(gold, sentences)
    return {name: pair_outcomes(run, docs) for name, run in runs.items()}


def draw_plots(study: Study) -> dict[str, str]:
    return {
        "learning-curves": figures.plot_learning_curves(study.logs),
        "f1-by-length": figures.plot_f1_by(
            study.test, figures.sentence_length, 10, "sentence length"
        ),
        "f1-by-distance": figures.plot_f1_by(
            study.test, figures.distance, 5, "distance between the drugs"
        ),
        "distances": figures.plot_distances(next(iter(study.test.values()))),
    }


def render_report(title: str, study: Study, plots: dict[str, str]) -> str:
    templates = Environment(
        loader=PackageLoader("spacy_ddi", "evaluation"), autoescape=True, undefined=StrictUndefined
    )
    scores = {name: score_outcomes(outcomes) for name, outcomes in study.test.items()}
    comparison = compare_runs(study.test)
    return templates.get_template("report.html").render(
        title=title,
        plots=plots,
        scores=scores,
        dev_scores={name: score_outcomes(outcomes) for name, outcomes in study.dev.items()},
        types=sorted({kind for run in scores.values() for kind in run["per_type"]}),
        corpora=sorted({corpus for run in scores.values() for corpus in run["per_corpus"]}),
        intervals=comparison["runs"],
        differences={tuple(pair["runs"]): pair for pair in comparison["pairs"]},
        confusions={name: _confusion(outcomes) for name, outcomes in study.test.items()},
        errors={name: _errors(outcomes) for name, outcomes in study.dev.items()},
    )


def _confusion(outcomes: list[Outcome]) -> dict[str, dict[str, int]]:
    counts = Counter((o.gold or _NONE, o.predicted or _NONE) for o in outcomes)
    classes = [_NONE, *sorted({kind for pair in counts for kind in pair} - {_NONE})]
    return {gold: {predicted: counts[gold, predicted] for predicted in classes} for gold in classes}


def _errors(outcomes: list[Outcome]) -> list[tuple[str, str, list[str]]]:
    """(gold, predicted, the sentence in five pieces, of which the drugs are the even ones)."""
    errors = []
    for drug1, drug2, gold, predicted in outcomes:
        if gold != predicted:
            text = drug1.doc.text
            cuts = [0, *sorted([*char_range(drug1), *char_range(drug2)]), len(text)]
            pieces = [text[start:end] for start, end in pairwise(cuts)]
            errors.append((gold or _NONE, predicted or _NONE, pieces))
    return errors

"""`spacy-ddi predict`, `score`, `compare` and `report`: the commands on SemEval run files."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import Any

from spacy_ddi.cli.running import Commands, add_model_options, new_command
from spacy_ddi.cli.score_table import print_scores
from spacy_ddi.corpus.gold_sets import read_set_holding, read_test_sets
from spacy_ddi.errors import InputError
from spacy_ddi.evaluation.report import draw_plots, read_outcomes, read_study, render_report
from spacy_ddi.evaluation.run_writing import drug_run_lines, relation_run_lines
from spacy_ddi.evaluation.runs import read_run, score_run
from spacy_ddi.evaluation.significance import compare_runs
from spacy_ddi.loading import load_pipeline
from spacy_ddi.writers.files import replacing

_TASKS = {"9.1": (drug_run_lines, ":test-drugs"), "9.2": (relation_run_lines, ":test")}


def add_commands(commands: Commands) -> None:
    parser = new_command(commands, "predict", predict)
    parser.add_argument("data", metavar="DATA", type=Path, help="a .spacy file or a corpus")
    parser.add_argument("-o", "--output", metavar="RUN", type=Path, required=True)
    parser.add_argument(
        "--task", choices=_TASKS, default="9.2", help="9.1 finds drugs; 9.2 (default) types pairs"
    )
    add_model_options(parser)

    parser = new_command(commands, "score", score)
    parser.add_argument("run", metavar="RUN", type=Path)
    _add_gold(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")

    parser = new_command(commands, "compare", compare)
    parser.add_argument("runs", metavar="RUN", type=Path, nargs="+")
    _add_gold(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")

    parser = new_command(commands, "report", report)
    parser.add_argument("study", metavar="STUDY", type=Path, help="a folder such as studies/cnn")
    _add_gold(parser)
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    parser.add_argument("--plots", metavar="FOLDER", type=Path, help="also save each plot as SVG")


def predict(arguments: Namespace) -> None:
    """Write a pipeline's predictions as a SemEval-2013 run file."""
    nlp = load_pipeline(arguments.model, threshold=arguments.threshold)
    make_lines, own_set = _TASKS[arguments.task]
    sets = read_test_sets(arguments.data, nlp)
    names = [name for name in sets if name.endswith(own_set)] or list(sets)
    if len(names) > 1:
        raise InputError(f"{arguments.data}: it has several sets. Name one of {', '.join(names)}.")
    with replacing(arguments.output) as draft:
        draft.write_text("".join(make_lines(nlp, sets[names[0]])), encoding="utf-8")


def score(arguments: Namespace) -> None:
    """Score a run file of task 9.1 or 9.2. Whatever it omits is a miss."""
    run = read_run(arguments.run)
    scores = score_run(run, read_set_holding(arguments.gold, set(run.by_sentence)))
    types = list(scores["per_type"].values()) or [scores]
    macro = {key: fmean(row[key] for row in types) for key in ("p", "r")}
    macro |= {"f1": harmonic_mean(macro.values()), "mean_f1": fmean(row["f"] for row in types)}
    if arguments.json:
        groups = {
            group: {name: _as_json(row) for name, row in scores[group].items()}
            for group in ("per_type", "per_corpus")
        }
        overall = {"micro": _as_json(scores), "detection": _as_json(scores["detection"])}
        print(json.dumps({**overall, "macro": macro, **groups}, indent=1))
    else:
        print_scores(str(arguments.run), scores)
        print("  macro:", ", ".join(f"{key} {100 * value:.1f}" for key, value in macro.items()))


def compare(arguments: Namespace) -> None:
    """Compare runs of task 9.2 by McNemar's test and by a bootstrap over documents."""
    result = compare_runs(read_outcomes({str(p): p for p in arguments.runs}, arguments.gold))
    if arguments.json:
        print(json.dumps(result, indent=1))
        return
    for name, run in result["runs"].items():
        print(f"{name}: F1 {_with_interval(run['f1'], run['interval'])}")
    for pair in result["pairs"]:
        difference = _with_interval(pair["difference"], pair["interval"])
        test = f"McNemar's chi2 {pair['chi2']:.2f}, p {pair['p']:.2g}"
        print(f"{' minus '.join(pair['runs'])}: {difference}; {test}")


def report(arguments: Namespace) -> None:
    """Make a self-contained HTML report on a study's runs."""
    study = read_study(arguments.study, arguments.gold)
    plots = draw_plots(study)
    with replacing(arguments.output) as draft:
        draft.write_text(render_report(str(arguments.study), study, plots), encoding="utf-8")
    if arguments.plots:
        arguments.plots.mkdir(parents=True, exist_ok=True)
        for name, svg in plots.items():
            (arguments.plots / f"{name}.svg").write_text(svg, encoding="utf-8")


def _add_gold(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--gold", metavar="ARCHIVE", type=Path, required=True, help="the corpus, or its DocBins"
    )


def _as_json(row: dict[str, Any]) -> dict[str, Any]:
    return {**{key: row[key] for key in ("tp", "fp", "fn", "p", "r")}, "f1": row["f"]}


def _with_interval(share: float, interval: list[float]) -> str:
    return f"{100 * share:.1f} (95% interval {100 * interval[0]:.1f} to {100 * interval[1]:.1f})"

"""Runs a study of configs/studies.yml: several trainings that differ in a setting or two."""

import hashlib
import json
from argparse import Namespace
from pathlib import Path
from typing import Any

import srsly
from spacy.util import load_config

from spacy_ddi.cli.running import Commands, new_command
from spacy_ddi.corpus.reader import read_docs
from spacy_ddi.errors import InputError
from spacy_ddi.evaluation.run_writing import relation_run_lines
from spacy_ddi.project.training import add_training_options, train_pipeline

STUDIES = Path("configs/studies.yml")
# Written last, so that it marks a finished run.
_RECIPE = "recipe.json"


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "study", study)
    parser.add_argument("study", help=f"its name in {STUDIES}")
    add_training_options(parser)
    parser.add_argument("--only", nargs="+", metavar="RUN", help="leave out the other runs")


def study(arguments: Namespace) -> None:
    """Train each run of a study that is not yet done, and write its dev and test predictions."""
    studies: Any = srsly.read_yaml(STUDIES)
    if arguments.study not in studies:
        raise InputError(f"{STUDIES}: no study '{arguments.study}'. Choose from {list(studies)}.")
    plan = studies[arguments.study]
    for unknown in set(arguments.only or ()).difference(plan["runs"]):
        raise InputError(f"{STUDIES}: no run '{unknown}'. Choose from {list(plan['runs'])}.")
    for name in arguments.only or plan["runs"]:
        settings = {**plan.get("settings", {}), **plan["runs"][name]}
        _run(Path(plan["config"]), settings, arguments.output / arguments.study / name, arguments)


def _run(config: Path, settings: dict[str, Any], folder: Path, options: Namespace) -> None:
    splits = {split: options.corpus / f"{split}.spacy" for split in ("train", "dev", "test")}
    files = [*splits.values(), *(Path(v) for v in settings.values() if isinstance(v, str))]
    recipe = json.dumps(
        {
            "config": load_config(config, overrides=settings, interpolate=True),
            "files": {str(file): _digest(file) for file in files if file.is_file()},
            "quick": options.quick,
        },
        indent=1,
        sort_keys=True,
    )
    if (folder / _RECIPE).exists() and (folder / _RECIPE).read_text() == recipe:
        print(f"{folder}: already done")
        return
    (folder / _RECIPE).unlink(missing_ok=True)
    drugs = {"paths.drugs": options.drugs} if options.drugs else {}
    nlp = train_pipeline(config, drugs | settings, folder, options)
    for split in ("dev", "test"):
        lines = relation_run_lines(nlp, read_docs(splits[split], nlp.vocab))
        (folder / f"{split}.txt").write_text("".join(lines), encoding="utf-8")
    (folder / _RECIPE).write_text(recipe)


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()

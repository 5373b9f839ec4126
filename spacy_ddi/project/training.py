"""`spacy train`, with the quick setting, and calibration afterwards."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.train import train as spacy_train
from spacy.language import Language

from spacy_ddi.cli.running import Commands, new_command
from spacy_ddi.corpus.reader import read_docs
from spacy_ddi.errors import InputError
from spacy_ddi.evaluation.calibration import calibrate
from spacy_ddi.evaluation.report import TRAINING_LOG

_QUICK = {"training.max_steps": 30, "training.eval_frequency": 30, "corpora.dev.limit": 100}


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "train", train)
    parser.add_argument("config", type=Path)
    add_training_options(parser)
    parser.add_argument("--steps", type=int, help="in place of the config's max_steps")


def add_training_options(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="the folder of train.spacy and dev.spacy")
    parser.add_argument("output", type=Path)
    parser.add_argument("--drugs", help="the pipeline to take the drug recogniser from")
    parser.add_argument("--quick", type=int, default=0, help="1 trains for a few steps only")
    parser.add_argument("--gpu-id", type=int, default=-1)


def train(arguments: Namespace) -> None:
    """Train a config, and leave the finished pipeline in OUTPUT/model."""
    settings = {"paths.drugs": arguments.drugs} if arguments.drugs else {}
    settings |= {"training.max_steps": arguments.steps} if arguments.steps else {}
    train_pipeline(arguments.config, settings, arguments.output, arguments)


def train_pipeline(
    config: Path, settings: dict[str, Any], output: Path, options: Namespace
) -> Language:
    """`options` are those of `add_training_options`."""
    if not config.is_file():
        raise InputError(f"{config}: no such config. Name one of those in {config.parent}.")
    overrides = {
        "paths.train": str(options.corpus / "train.spacy"),
        "paths.dev": str(options.corpus / "dev.spacy"),
        "training.logger.output_file": str(output / TRAINING_LOG),
        **settings,
        **(_QUICK if options.quick else {}),
    }
    (output / TRAINING_LOG).unlink(missing_ok=True)
    spacy_train(config, output, use_gpu=options.gpu_id, overrides=overrides)
    # The dev score swings too much between checkpoints to choose one by it.
    nlp = spacy.load(output / "model-last")
    if "ddi_relation" in nlp.pipe_names:
        temperature = calibrate(nlp, read_docs(Path(overrides["paths.dev"]), nlp.vocab))
        print(f"Calibrated on the dev set: temperature {temperature}")
    nlp.meta["description"] = (
        "A trial of the workflow, trained for a few steps and unfit for use."
        if options.quick
        else "Finds stated drug-drug interactions. It misses some, and is no clinical advice."
    )
    nlp.to_disk(output / "model")
    return nlp

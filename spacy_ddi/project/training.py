"""`spacy train`, with the quick setting, and calibration afterwards."""

from argparse import Namespace
from pathlib import Path

import spacy
from spacy.cli.train import train as spacy_train

from spacy_ddi.cli.running import Commands, new_command
from spacy_ddi.corpus.reader import read_examples
from spacy_ddi.evaluation.calibration import calibrate

_QUICK = {"training.max_steps": 30, "training.eval_frequency": 30, "corpora.dev.limit": 100}


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "train", train)
    parser.add_argument("config", type=Path)
    parser.add_argument("corpus", type=Path, help="the folder of train.spacy and dev.spacy")
    parser.add_argument("output", type=Path)
    parser.add_argument("--drugs", help="the pipeline to take the drug recogniser from")
    parser.add_argument("--quick", type=int, default=0, help="1 trains for a few steps only")
    parser.add_argument("--gpu-id", type=int, default=-1)


def train(arguments: Namespace) -> None:
    """Train a config, and leave the finished pipeline in OUTPUT/model."""
    dev = arguments.corpus / "dev.spacy"
    overrides = {"paths.train": str(arguments.corpus / "train.spacy"), "paths.dev": str(dev)}
    overrides |= {"paths.drugs": arguments.drugs} if arguments.drugs else {}
    overrides |= _QUICK if arguments.quick else {}
    spacy_train(arguments.config, arguments.output, use_gpu=arguments.gpu_id, overrides=overrides)
    # The dev score swings too much between checkpoints to choose one by it.
    nlp = spacy.load(arguments.output / "model-last")
    if "ddi_relation" in nlp.pipe_names:
        temperature = calibrate(nlp, read_examples(nlp, dev))
        print(f"Calibrated on {dev}: temperature {temperature}")
    nlp.meta["description"] = (
        "A trial of the workflow, trained for a few steps and unfit for use."
        if arguments.quick
        else "Finds statements of drug-drug interactions. It misses some, and is no clinical advice."
    )
    nlp.to_disk(arguments.output / "model")

"""`spacy-ddi evaluate`."""

from argparse import Namespace
from pathlib import Path

import srsly

from spacy_ddi.cli.running import Commands, add_model_options, new_command
from spacy_ddi.cli.score_table import print_scores
from spacy_ddi.corpus.gold_sets import read_test_sets
from spacy_ddi.errors import InputError
from spacy_ddi.evaluation.evaluate import evaluate as score_pipeline
from spacy_ddi.loading import load_pipeline
from spacy_ddi.writers.files import replacing

_TITLES = {
    "ddi_gold": "interactions, on gold drug mentions",
    "ddi_raw": "interactions, from raw text with predicted mentions",
    "drugs": "drug mentions, with exact offsets and label",
}


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "evaluate", evaluate)
    parser.add_argument(
        "data",
        metavar="DATA",
        type=Path,
        nargs="+",
        help=".spacy files, or a corpus as for `convert`, of which the test sets are scored",
    )
    add_model_options(parser)
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="also write JSON here")


def evaluate(arguments: Namespace) -> None:
    """Score a pipeline, on gold drug mentions and from raw text."""
    nlp = load_pipeline(arguments.model, threshold=arguments.threshold)
    results = {}
    for path in arguments.data:
        for name, docs in read_test_sets(path, nlp).items():
            results[name] = scores = score_pipeline(nlp, docs)
            if not scores:
                raise InputError(
                    f"{name}: nothing that {arguments.model} predicts is annotated here. Save the "
                    "Docs with DocBin(store_user_data=True), or name another pipeline."
                )
            for prefix, title in _TITLES.items():
                if f"{prefix}_f" in scores:
                    own = {key.removeprefix(f"{prefix}_"): scores[key] for key in scores}
                    print_scores(f"{name}: {title}", own)
    if arguments.output:
        with replacing(arguments.output) as draft:
            srsly.write_json(draft, results)

"""The `spacy-ddi` command."""

from collections.abc import Sequence

from spacy_ddi.cli import convert, evaluate, extract, runs, vectors
from spacy_ddi.cli.running import run_command


def main(argv: Sequence[str] | None = None) -> None:
    run_command(
        "spacy-ddi",
        "Find statements of drug-drug interactions in English text. It misses some, and is no "
        "clinical advice.",
        [
            extract.add_command,
            convert.add_command,
            evaluate.add_command,
            runs.add_commands,
            vectors.add_command,
        ],
        argv,
    )

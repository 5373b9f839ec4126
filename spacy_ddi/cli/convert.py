"""`spacy-ddi convert`."""

import sys
from argparse import Namespace
from pathlib import Path

from spacy_ddi.cli.running import Commands, at_least, new_command
from spacy_ddi.corpus.convert import DEV_EVERY, read_corpus
from spacy_ddi.corpus.ddi2013 import count
from spacy_ddi.corpus.records import write_docbin
from spacy_ddi.writers.files import replacing


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "convert", convert)
    parser.add_argument(
        "source", metavar="CORPUS", type=Path, help="a zip archive, a folder or a file"
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="where the .spacy files go")
    parser.add_argument(
        "--dev-every",
        metavar="N",
        type=at_least(0),
        default=DEV_EVERY,
        help="move each Nth training document to dev.spacy; 0 for none (default: %(default)s)",
    )


def convert(arguments: Namespace) -> None:
    """Convert annotated text, in the DDI corpus's XML or in brat, to DocBin files."""
    conversion = read_corpus(arguments.source, dev_every=arguments.dev_every)
    for repair in conversion.repairs:
        print("repaired:", repair, file=sys.stderr)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for split, sentences in conversion.splits.items():
        path = arguments.folder / f"{split}.spacy"
        with replacing(path) as draft:
            write_docbin(sentences, draft)
        print(f"{path}:", ", ".join(f"{n:,} {what}" for what, n in count(sentences).items()))

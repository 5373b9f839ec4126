"""Gathers the project's unlabelled text, without the sentences that the held-out sets have."""

import json
from argparse import Namespace
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from spacy.vocab import Vocab

from spacy_ddi.cli.running import Commands, new_command
from spacy_ddi.corpus.archive import read_files
from spacy_ddi.corpus.leakage import HeldOut
from spacy_ddi.corpus.reader import read_docs
from spacy_ddi.errors import InputError
from spacy_ddi.sentences import split_sentences
from spacy_ddi.writers.files import replacing


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "gather-text", gather_text)
    parser.add_argument("--labels", type=Path, required=True, help="label-sections.zip")
    parser.add_argument("--abstracts", type=Path, required=True, help="pubmed-text.zip")
    parser.add_argument("--train", type=Path, required=True)
    parser.add_argument("--held-out", type=Path, nargs="+", required=True)
    parser.add_argument("-o", "--output", type=Path, required=True)


def gather_text(arguments: Namespace) -> None:
    """Write each distinct sentence of the labels, the abstracts and the training set."""
    held_out = HeldOut(doc for path in arguments.held_out for doc in read_docs(path, Vocab()))
    texts = [*_label_sections(arguments.labels), *_abstracts(arguments.abstracts)]
    if not texts:
        raise InputError(f"{arguments.labels}: no text. Get the assets that project.yml names.")
    sentences = chain(
        (text[start:end] for text in texts for start, end in split_sentences(text)),
        (doc.text for doc in read_docs(arguments.train, Vocab())),
    )
    distinct = dict.fromkeys(" ".join(sentence.split()) for sentence in sentences)
    kept = [sentence for sentence in distinct if sentence not in held_out]
    with replacing(arguments.output) as draft:
        draft.write_text("\n\n".join(kept), encoding="utf-8")
    print(f"{arguments.output}: {len(kept):,} sentences; {len(distinct) - len(kept):,} held out")


def _label_sections(archive: Path) -> Iterator[str]:
    for content in read_files(archive, (".json",)).values():
        if isinstance(label := json.loads(content), dict):
            sections = label.get("sections", {})
            yield from (text for name, text in sections.items() if not name.endswith("_table"))


def _abstracts(archive: Path) -> Iterator[str]:
    for name, content in read_files(archive, (".jsonl",)).items():
        if name.name in ("final_train_set.jsonl", "final_test_set.jsonl"):
            yield from (json.loads(line)["paragraph"] for line in content.splitlines())

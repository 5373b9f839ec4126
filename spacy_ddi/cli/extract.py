"""`spacy-ddi extract`."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

from spacy_ddi.cli.running import Commands, add_model_options, at_least, new_command, report_error
from spacy_ddi.errors import InputError
from spacy_ddi.evidence import select
from spacy_ddi.extraction import Result
from spacy_ddi.extraction import extract as extract_results
from spacy_ddi.loading import load_pipeline, relation_component
from spacy_ddi.readers.files import STDIN, FileReader
from spacy_ddi.readers.passage import Passage, Reading
from spacy_ddi.writers.formats import FORMATS, write


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "extract", extract)
    option = parser.add_argument
    option(
        "inputs",
        metavar="INPUT",
        nargs="*",
        help="files, folders or archives of labels, papers or text; '-' or none for standard input",
    )
    option("-o", "--output", metavar="FILE", type=Path, help="write to this file")
    option(
        "--format",
        choices=FORMATS,
        help="default: by the suffix of FILE, else a table on a terminal and jsonl in a pipe",
    )
    option("--by-pair", action="store_true", help="one row for each drug pair, with its evidence")
    option("--drug", action="append", default=[], help="only this drug, by any name; repeatable")
    option("--type", action="append", default=[], help="only this type; repeatable")
    option("--text-column", metavar="NAME", help="the column to read in a table or JSON Lines")
    option("--vocabulary", metavar="FILE", type=Path, help="your own table of id, name, synonyms")
    add_model_options(parser)
    option("--jobs", metavar="N", type=at_least(1), default=1, help="use N processes (default: 1)")


def extract(arguments: Namespace) -> int:
    """Find the drug-drug interactions that documents state."""
    if not arguments.inputs and sys.stdin.isatty():
        raise InputError("No text was given. Name a file, or pipe text in.")
    inputs, output = arguments.inputs or [STDIN], arguments.output
    if output and output.is_file() and any(Path(p).exists() and output.samefile(p) for p in inputs):
        raise InputError(f"{output}: this is also an input. Write to another file.")
    nlp = load_pipeline(arguments.model, threshold=arguments.threshold)
    relation = relation_component(nlp)
    if arguments.vocabulary:
        relation.use_vocabulary(arguments.vocabulary)
    for unknown in {kind.lower() for kind in arguments.type} - set(map(str.lower, relation.labels)):
        raise InputError(f"There is no type '{unknown}'. Choose from {', '.join(relation.labels)}.")
    reader = FileReader(text_column=arguments.text_column, leave_out=output)
    tally = _Tally(reader)
    with _progress_bar(reader, inputs, output) as bar:
        reader.progress = bar.update
        results = extract_results(tally.passages(reader.read(inputs)), nlp, jobs=arguments.jobs)
        if arguments.drug or arguments.type:
            filters = {"drugs": arguments.drug, "types": arguments.type}
            results = select(results, **filters, vocabulary=relation.vocabulary)
        write(tally.results(results), output, format=arguments.format, by_pair=arguments.by_pair)
    print(tally, file=sys.stderr)
    return 1 if tally.errors else 0


def _progress_bar(reader: FileReader, inputs: list[str], output: Path | None) -> Any:
    # A bar would garble a table that is printed to the same terminal.
    if not sys.stderr.isatty() or (output is None and sys.stdout.isatty()):
        return tqdm(disable=True)
    files = (Path(entry[0]) for entry in reader.list_files(inputs) if isinstance(entry, tuple))
    total = sum(file.stat().st_size for file in files if file.exists())
    return tqdm(total=total or None, unit="B", unit_scale=True, delay=1, leave=False)


class _Tally:
    """Counts what passes, and reports each error as it comes."""

    def __init__(self, reader: FileReader) -> None:
        self.reader = reader
        self.documents = self.empty = self.interactions = self.errors = 0

    def passages(self, reading: Reading) -> Iterator[Passage]:
        previous = None
        for item in reading:
            if isinstance(item, InputError):
                with tqdm.external_write_mode():
                    report_error(item)
                self.errors += 1
                continue
            if (item.source, item.doc_id) != previous:
                self.documents += 1
                self.empty += not item.sections
            previous = (item.source, item.doc_id)
            yield item

    def results(self, results: Iterator[Result]) -> Iterator[Result]:
        for result in results:
            self.interactions += len(result.records)
            yield result
        if not (self.documents or self.reader.files or self.errors):
            raise InputError("The input holds no file to read. Check the folder or archive.")
        if self.errors and not self.documents:
            # Leaving by an exception keeps an earlier output as it was.
            sys.exit(1)

    def __str__(self) -> str:
        passed_over = {
            "bad file(s) or record(s)": self.errors,
            "document(s) without text": self.empty,
            "picture(s)": self.reader.pictures,
        }
        skipped = ", ".join(f"{count:,} {what}" for what, count in passed_over.items() if count)
        return (
            f"{self.reader.files:,} file(s), {self.documents:,} document(s), "
            f"{self.interactions:,} interaction(s).{f' Skipped: {skipped}.' if skipped else ''}"
        )

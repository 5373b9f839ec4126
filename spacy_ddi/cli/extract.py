"""`spacy-ddi extract`."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from spacy_ddi.cli.running import Commands, add_model_options, at_least, new_command, report_error
from spacy_ddi.errors import InputError
from spacy_ddi.extraction import Record, extract_records
from spacy_ddi.loading import load_pipeline, relation_component
from spacy_ddi.readers.passage import Passage
from spacy_ddi.readers.text import read_text
from spacy_ddi.writers.files import replacing
from spacy_ddi.writers.jsonl import write_jsonl
from spacy_ddi.writers.table import write_table

_WRITERS = {"jsonl": write_jsonl, "table": write_table}
_SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".txt": "table"}
_STDIN = "-"


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "extract", extract)
    parser.add_argument(
        "inputs", metavar="INPUT", nargs="*", help="text files; '-' or none for standard input"
    )
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, help="write to this file")
    parser.add_argument(
        "--format",
        choices=_WRITERS,
        help="default: by the suffix of FILE, else a table on a terminal and jsonl in a pipe",
    )
    add_model_options(parser)
    parser.add_argument(
        "--jobs", metavar="N", type=at_least(1), default=1, help="use N processes (default: 1)"
    )


def extract(arguments: Namespace) -> int:
    """Find the drug-drug interactions that texts state."""
    if not arguments.inputs and sys.stdin.isatty():
        raise InputError("No text was given. Name a file, or pipe text in.")
    inputs, output = arguments.inputs or [_STDIN], arguments.output
    if output and output.is_file() and any(Path(p).exists() and output.samefile(p) for p in inputs):
        raise InputError(f"{output}: this is also an input. Write to another file.")
    write = _WRITERS[arguments.format or _default_format(output)]
    nlp = load_pipeline(arguments.model, threshold=arguments.threshold)
    relation_component(nlp)
    tally = _Tally()
    with _opened(output) as file:
        write(tally.count(extract_records(nlp, tally.read(inputs), jobs=arguments.jobs)), file)
        if not tally.files:
            # Leaving by an exception keeps an earlier output as it was.
            sys.exit(1)
    if tally.skipped or sys.stderr.isatty():
        print(tally, file=sys.stderr)
    return 1 if tally.skipped else 0


class _Tally:
    """Counts what passes, and goes on past a file that cannot be read."""

    def __init__(self) -> None:
        self.files = self.skipped = self.interactions = 0

    def read(self, inputs: list[str]) -> Iterator[Passage]:
        for name in inputs:
            try:
                with (
                    nullcontext(sys.stdin.buffer)
                    if name == _STDIN
                    else Path(name).open("rb") as file
                ):
                    yield from read_text(file, "stdin" if name == _STDIN else name)
                self.files += 1
            except (InputError, OSError) as error:
                report_error(error)
                self.skipped += 1

    def count(self, records: Iterator[Record]) -> Iterator[Record]:
        for record in records:
            self.interactions += 1
            yield record

    def __str__(self) -> str:
        skipped = f"; {self.skipped} file(s) skipped" if self.skipped else ""
        return f"{self.interactions} interaction(s) in {self.files} file(s){skipped}."


def _default_format(output: Path | None) -> str:
    if output is None:
        return "table" if sys.stdout.isatty() else "jsonl"
    if output.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"{output}: the suffix names no format. Use {', '.join(_SUFFIXES)}, or add --format."
        )
    return _SUFFIXES[output.suffix.lower()]


@contextmanager
def _opened(output: Path | None) -> Iterator[TextIO]:
    if output is None:
        yield sys.stdout
        return
    with replacing(output) as draft, draft.open("w", encoding="utf-8") as file:
        yield file

"""What all commands share: their options, one-line errors and exit statuses."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _SubParsersAction
from collections.abc import Callable, Sequence
from typing import TypeAlias

from spacy_ddi.errors import InputError, file_error

Commands: TypeAlias = "_SubParsersAction[ArgumentParser]"
# Gives the exit status; None is success.
Handler = Callable[[Namespace], int | None]


def run_command(
    program: str,
    description: str,
    commands: Sequence[Callable[[Commands], None]],
    argv: Sequence[str] | None,
) -> None:
    parser = ArgumentParser(prog=program, description=description)
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for add_command in commands:
        add_command(subparsers)
    arguments = parser.parse_args(argv)
    try:
        status = arguments.handler(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain at its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except KeyboardInterrupt:
        status = 130
    except (InputError, OSError) as error:
        report_error(error)
        status = 1
    if status:
        sys.exit(status)


def new_command(commands: Commands, name: str, handler: Handler) -> ArgumentParser:
    """A command whose help is its handler's docstring."""
    parser = commands.add_parser(name, help=handler.__doc__, description=handler.__doc__)
    parser.set_defaults(handler=handler)
    return parser


def report_error(error: InputError | OSError) -> None:
    message = str(file_error(error) if isinstance(error, OSError) else error)
    # A name in an archive may hold anything.
    print(
        "error:", "".join(c for c in " ".join(message.split()) if c.isprintable()), file=sys.stderr
    )


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        metavar="PIPELINE",
        default="spacy_ddi",
        help="a pipeline's folder or package name (default: the bundled one)",
    )
    parser.add_argument(
        "--threshold",
        metavar="T",
        type=float,
        help="report interactions with at least this score, from 0 to 1 (default: the pipeline's)",
    )


def at_least(lowest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if int(text) < lowest:
            raise ArgumentTypeError(f"must be {lowest} or more")
        return int(text)

    return whole_number

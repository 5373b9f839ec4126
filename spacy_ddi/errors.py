"""The error that users can do something about."""

from importlib import import_module
from types import ModuleType


class InputError(ValueError):
    """Bad data or settings. The message is one line: where, what was found, and what to do."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional package. This happens late, or every spaCy process would pay for it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"This needs {module.partition('.')[0]} ({error}). "
            f"Run: pip install 'spacy-ddi[{extra}]'"
        ) from error


def file_error(error: OSError) -> InputError:
    if not error.filename:
        return InputError(str(error))
    return InputError(f"{error.filename}: {error.strerror}. Check the path and its permissions.")

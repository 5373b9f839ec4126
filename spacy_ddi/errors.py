"""The error that users can do something about."""


class InputError(ValueError):
    """Bad data or settings. The message is one line: where, what was found, and what to do."""

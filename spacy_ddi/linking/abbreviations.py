"""Short forms that a text defines for its drugs, as in "methotrexate (MTX)"."""

import re
from typing import Any

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.tokens import Doc, Span

_DEFINITION = re.compile(r"\s?\(\s?([^\W_][\w-]{1,9})\s?[);,]")


def find_abbreviations(doc: Doc, text: str, drugs: list[Span]) -> dict[str, str]:
    """The long form of each short form, as written. scispaCy's are used where it has run."""
    long_forms: dict[str, str] = {}
    for drug in drugs:
        match = _DEFINITION.match(text, drug.end_char)
        if match and match[1].lower() not in STOP_WORDS and _abbreviates(match[1], drug.text):
            long_forms.setdefault(match[1], drug.text)
    names = {drug.text for drug in drugs}
    for short, long in map(
        _forms, doc._.abbreviations if doc.has_extension("abbreviations") else ()
    ):
        if long in names:
            long_forms[short] = long
    return long_forms


def _forms(abbreviation: Any) -> tuple[str, str]:
    if isinstance(abbreviation, dict):
        return abbreviation["short_text"], abbreviation["long_text"]
    return abbreviation.text, str(abbreviation._.long_form)


def _abbreviates(short: str, long: str) -> bool:
    """After Schwartz and Hearst (2003): the letters come in order, and the first starts a word."""
    letters = [re.escape(c) for c in short.lower() if c.isalnum()]
    if not short.strip("0123456789-") or 3 * len(letters) > 2 * len(long):
        return False
    pattern = "".join(f"[^{letter}]*+{letter}" for letter in letters[1:])
    return re.search(rf"\b{letters[0]}{pattern}", long.lower()) is not None

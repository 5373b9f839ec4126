"""Words as the models see them: blind to letter case, spacing and the Doc's tokenizer.

spaCy's tokens change with capitals ("10mg", "10MG") and between pipelines. The models read these
words in their place, which is why a text gives the same result however it was typed.
"""

import re
import unicodedata
from functools import lru_cache

# Combining accents and soft hyphens belong to the word that they stand in.
_LETTER = r"[^\W_][\u0300-\u036f\u00ad]*"
_INVISIBLE = r"\u00ad\u200b-\u200f\u2060\ufeff"
WORD = re.compile(rf"\d+(?:\.\d+)+|(?:{_LETTER})+|[^\s{_INVISIBLE}]")

_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u2032", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | {"\u00ad": "", "\u03b1": "alpha", "\u03b2": "beta", "\u03b3": "gamma"}
)
_TRADEMARK_SIGNS = frozenset("\u00ae\u2122")


@lru_cache(maxsize=100_000)
def normalize(word: str) -> str:
    """Fold a word's case, accents and typography."""
    if word.isascii():
        return word.lower()
    decomposed = unicodedata.normalize("NFKD", word).casefold().translate(_PLAIN)
    return "".join(c for c in decomposed if not unicodedata.combining(c)).strip() or word


def find_words(text: str) -> list[re.Match[str]]:
    """Locate the words of a text. Trademark signs carry no meaning and are passed over."""
    return [match for match in WORD.finditer(text) if match[0] not in _TRADEMARK_SIGNS]


def split_words(text: str) -> list[str]:
    """The normalized words of a text."""
    return [normalize(match[0]) for match in find_words(text)]


def fold(name: str) -> str:
    """A name in the form in which names are compared: normalized, with single spaces."""
    return " ".join(
        map(normalize, name.translate(dict.fromkeys(map(ord, _TRADEMARK_SIGNS))).split())
    )

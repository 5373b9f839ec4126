"""The bundled pipeline's tokenizer, whose tokens are the words that the models read.

With it a drug's Span is exact even in "amphotericin B." or "ritonavir+saquinavir", where spaCy's
English rules keep the punctuation in the token.
"""

from collections.abc import Callable

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import registry

from spacy_ddi.words import WORD

_NAME = "spacy_ddi.WordTokenizer.v1"


@registry.tokenizers(_NAME)
def create_word_tokenizer() -> Callable[[Language], Tokenizer]:
    return _make_tokenizer


def _make_tokenizer(nlp: Language) -> Tokenizer:
    # spaCy cuts a chunk on both sides of every infix, so taking each word as one is enough.
    # It ignores an infix at the start of a chunk, but the next word's start makes that cut.
    return Tokenizer(nlp.vocab, infix_finditer=WORD.finditer)


def blank_pipeline() -> Language:
    """An empty English pipeline with this tokenizer."""
    return spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": _NAME}}})

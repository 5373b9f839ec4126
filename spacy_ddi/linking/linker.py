"""Gives a Doc's drug mentions their ingredients."""

from collections.abc import Mapping

from spacy.tokens import Span

from spacy_ddi.linking.vocabulary import Ingredient, link
from spacy_ddi.words import fold

# scispaCy's linker gives 1 for an exact alias. At 0.75 it takes valproic acid for folic acid.
_EXACT = 0.999


def link_mention(
    drug: Span, long_forms: Mapping[str, str], own: Mapping[str, Ingredient]
) -> Ingredient | None:
    """An id that the Span has, or that scispaCy's linker gave it, is kept."""
    name = long_forms.get(drug.text, drug.text)
    # A class is no ingredient, though the dictionary may list its name under a member.
    ingredient = own.get(fold(name)) if drug.label_ == "group" else link(name, own)
    candidates = drug._.kb_ents if Span.has_extension("kb_ents") else ()
    given = drug.kb_id_ or next((id_ for id_, score in candidates if score >= _EXACT), "")
    return Ingredient(given, ingredient.name if ingredient else "") if given else ingredient

"""Looks up a name's ingredient. A name matches exactly or not at all."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from spacy_ddi.linking.dictionary import load_dictionary
from spacy_ddi.words import fold

_SALT_OR_FORM = re.compile(
    r" (?:sodium|disodium|potassium|calcium|magnesium|hcl|(?:di)?hydrochloride|hydrobromide|bromide"
    r"|sulfate|sulphate|phosphate|mesylate|mesilate|besylate|besilate|maleate|fumarate|succinate"
    r"|(?:bi)?tartrate|citrate|tosylate|(?:mono|di|tri)hydrate|tablets?|capsules?|injection"
    r"|er|xr|xl|sr|cr)$"
    # scispaCy's tokens, and so its Spans, keep these.
    r"|-(?:induced|treated|containing|related|associated|mediated|based)$"
)
# In these the "salt" is half of the drug.
_IONS = frozenset(
    "sodium potassium calcium magnesium aluminum aluminium ammonium barium zinc iron ferrous "
    "ferric copper silver gold gallium".split()
)
# Up to this length a name is an abbreviation, which means other things in other texts.
_ABBREVIATION = 3
# Where the dictionary merged two DrugBank entries it kept the later id, such as an isomer's.
_CORRECTED_IDS = {
    "acetylcysteine": "DB06151",
    "amisulpride": "DB06288",
    "bleomycin": "DB00290",
    "irinotecan": "DB00762",
    "levetiracetam": "DB01202",
    "mirtazapine": "DB00370",
    "propranolol": "DB00571",
    "rabeprazole": "DB01129",
    "succimer": "DB00566",
    "testosterone": "DB00624",
    "verapamil": "DB00661",
}
# These entries mix substances that a curator must keep apart.
_MIXED_ENTRIES = frozenset(["estrogen", "ergocalciferol", "aspartic acid", "lactic acid"])


class Ingredient(NamedTuple):
    """`id` is empty for an ingredient that is known by its name alone."""

    id: str
    name: str


def link(mention: str, own: Mapping[str, Ingredient] | None = None) -> Ingredient | None:
    """The ingredient of a name: from the user's `own` vocabulary, or else from the dictionary.

    The keys of `own` are names as `spacy_ddi.words.fold` gives them.
    """
    names = [fold(mention)]
    while (base := _SALT_OR_FORM.sub("", names[-1])) != names[-1] and base not in _IONS:
        names.append(base)
    for name in names if own else ():
        if own and name in own:
            return own[name]
    return next(filter(None, map(_in_dictionary, names)), None)


def _in_dictionary(name: str) -> Ingredient | None:
    dictionary = load_dictionary()
    preferred = dictionary.preferred_names.get(name, [])
    if len(name) <= _ABBREVIATION or len(preferred) != 1 or preferred[0] in _MIXED_ENTRIES:
        return None
    drug = dictionary.drugs.get(preferred[0], {})
    # The other entries are MeSH headings, which gather related things under one name.
    if "drugbank_id" not in drug and "medline_plus_id" not in drug:
        return None
    drugbank_id = _CORRECTED_IDS.get(preferred[0], drug.get("drugbank_id", ""))
    return Ingredient(drugbank_id, preferred[0])

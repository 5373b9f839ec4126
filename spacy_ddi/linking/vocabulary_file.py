"""Reads the user's own vocabulary: a table of ids, names and synonyms, as DrugBank gives one."""

from collections import defaultdict
from pathlib import Path

from spacy_ddi.errors import InputError
from spacy_ddi.linking.vocabulary import Ingredient
from spacy_ddi.readers.decoding import text_lines
from spacy_ddi.readers.delimited import read_rows
from spacy_ddi.words import fold

_IDS = ("id", "drugbank id")
_NAMES = ("name", "common name")


def read_vocabulary(path: Path) -> dict[str, Ingredient]:
    """The ingredient of each folded name. A synonym of several ingredients links to none."""
    named: dict[str, set[Ingredient]] = defaultdict(set)
    synonyms: dict[str, set[Ingredient]] = defaultdict(set)
    with path.open("rb") as file:
        rows = read_rows(text_lines(file, str(path)), str(path), _NAMES)
        if rows is None:
            raise InputError(f"{path}: no header row. Name the columns id, name and synonyms.")
        for line, row in rows:
            if isinstance(row, InputError):
                raise row
            id_, name = (next(filter(None, map(row.get, keys)), "") for keys in (_IDS, _NAMES))
            if not (ingredient := Ingredient(id_.strip(), name.strip())).name:
                raise InputError(f"{path}: line {line}: the name is missing. Fill it in.")
            named[fold(name)].add(ingredient)
            for synonym in filter(str.strip, row.get("synonyms", "").split("|")):
                synonyms[fold(synonym)].add(ingredient)
    return {name: found.pop() for name, found in (synonyms | named).items() if len(found) == 1}

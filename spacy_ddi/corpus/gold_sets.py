"""Annotated Docs to score against, from DocBin files or straight from a corpus."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_ddi.corpus.convert import DEV_EVERY, read_corpus
from spacy_ddi.corpus.reader import read_docs
from spacy_ddi.corpus.records import Sentence, to_doc
from spacy_ddi.errors import InputError
from spacy_ddi.provenance import provenance
from spacy_ddi.tokenizer import blank_pipeline


def read_test_sets(path: Path, nlp: Language) -> dict[str, Iterator[Doc]]:
    """By name: each DocBin, or a corpus's test sets, or all of a corpus that has none."""
    if docbins := _docbins(path):
        return {str(file): read_docs(file, nlp.vocab) for file in docbins}
    splits = read_corpus(path, dev_every=0).splits
    tests = {f"{path}:{name}": split for name, split in splits.items() if name != "train"}
    chosen = tests or {str(path): splits["train"]}
    return {name: _to_docs(sentences, nlp) for name, sentences in chosen.items()}


def read_set_holding(path: Path, sentences: set[str], *, default: str) -> list[Doc]:
    """The whole of each split that has any of these sentence ids, or else the `default` split."""
    nlp = blank_pipeline()
    if docbins := _docbins(path):
        sets = [list(read_docs(file, nlp.vocab)) for file in docbins]
        held = [s for s in sets if any(provenance(doc).get("sentence") in sentences for doc in s)]
        return [doc for docs in held or sets for doc in docs]
    splits = read_corpus(path, dev_every=DEV_EVERY).splits
    names = [name for name, split in splits.items() if any(s.id in sentences for s in split)]
    if not names and default not in splits:
        raise InputError(f"{path}: it has no sentence of the run. Name the corpus that was used.")
    # Whoever predicts on a corpus's training part has not set our dev split aside.
    names = list(dict.fromkeys([*names, "dev"])) if "train" in names else names or [default]
    return [doc for name in names for doc in _to_docs(splits.get(name, []), nlp)]


def _docbins(path: Path) -> list[Path]:
    return [path] if path.suffix.lower() == ".spacy" else sorted(path.glob("*.spacy"))


def _to_docs(sentences: list[Sentence], nlp: Language) -> Iterator[Doc]:
    return (to_doc(sentence, nlp) for sentence in sentences)

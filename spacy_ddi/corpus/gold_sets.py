"""Annotated Docs to score against, from DocBin files or straight from a corpus."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_ddi.corpus.convert import DEV_EVERY, read_corpus
from spacy_ddi.corpus.reader import read_docs
from spacy_ddi.corpus.records import Sentence, to_doc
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


def read_set_holding(path: Path, sentences: set[str]) -> list[Doc]:
    """The whole of each DocBin or split that has any of these sentence ids."""
    nlp = blank_pipeline()
    docs: list[Doc] = []
    if docbins := _docbins(path):
        # The training set is the slowest to read, and seldom the one.
        for file in sorted(docbins, key=lambda file: file.stat().st_size):
            in_file = list(read_docs(file, nlp.vocab))
            if held := sentences.intersection(provenance(doc).get("sentence") for doc in in_file):
                docs += in_file
                if not (sentences := sentences - held):
                    break
        return docs
    splits = read_corpus(path, dev_every=DEV_EVERY).splits
    for split in splits.values():
        if any(sentence.id in sentences for sentence in split):
            docs += _to_docs(split, nlp)
    return docs


def _docbins(path: Path) -> list[Path]:
    return [path] if path.suffix.lower() == ".spacy" else sorted(path.glob("*.spacy"))


def _to_docs(sentences: list[Sentence], nlp: Language) -> Iterator[Doc]:
    return (to_doc(sentence, nlp) for sentence in sentences)

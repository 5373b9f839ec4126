"""Reads an annotated corpus, whatever its format and packing, into splits."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from spacy_ddi.corpus import ddi2013
from spacy_ddi.corpus.archive import read_files
from spacy_ddi.corpus.brat import read_brat
from spacy_ddi.corpus.ddi_xml import read_ddi_xml
from spacy_ddi.corpus.pk_ddi import TEST_EVERY, is_pk_ddi, read_pk_ddi
from spacy_ddi.corpus.records import Conversion, Sentence, split_off
from spacy_ddi.errors import InputError
from spacy_ddi.readers.decoding import decode

DEV_EVERY = 8


def read_corpus(source: Path, *, dev_every: int = DEV_EVERY) -> Conversion:
    """Read DDI XML, brat or the PK DDI corpus. Files under a folder named "Test" are test data.

    dev_every (int): Move each nth training document to the dev split; 0 moves none.
    """
    files = read_files(source, (".xml", ".ann", ".txt", ".csv"))
    conversion = Conversion()
    splits = conversion.splits
    if tables := [
        name for name in files if name.suffix.lower() == ".csv" and is_pk_ddi(files[name])
    ]:
        # Its XML says the same again, less reliably.
        statements = list(read_pk_ddi(tables[0], files, conversion.repairs))
        splits["train"], splits["test"] = split_off(statements, TEST_EVERY)
        files = {}
    for name, sentences in _read_documents(files, conversion.repairs):
        split = _split_of(name)
        for sentence in sentences:
            # The drug-recognition test marks every pair as false, which is not what it says.
            pairs = None if split == "test-drugs" else sentence.pairs
            splits.setdefault(split, []).append(ddi2013.credit(replace(sentence, pairs=pairs)))
    if not splits:
        raise InputError(f"{source}: no annotated text. Give DDI XML, or brat .txt and .ann files.")
    ddi2013.check_totals(splits, str(source))
    if dev_every and "train" in splits:
        splits["train"], splits["dev"] = split_off(splits["train"], dev_every)
    conversion.splits = {name: splits[name] for name in sorted(splits) if splits[name]}
    return conversion


def _read_documents(
    files: dict[PurePosixPath, bytes], repairs: list[str]
) -> Iterator[tuple[PurePosixPath, Iterable[Sentence]]]:
    texts = {name.with_suffix(""): name for name in files if name.suffix.lower() == ".txt"}
    for name, content in files.items():
        if name.suffix.lower() == ".xml":
            yield name, read_ddi_xml(content, str(name), repairs)
        elif name.suffix.lower() == ".ann":
            text_name = texts.get(name.with_suffix(""))
            if text_name is None:
                raise InputError(
                    f"{name}: its text, {name.stem}.txt, is missing. Put it beside it."
                )
            text = decode(files[text_name], str(text_name))
            yield name, read_brat(text, decode(content, str(name)), str(name), repairs)


def _split_of(name: PurePosixPath) -> str:
    folders = [folder.lower() for folder in name.parent.parts]
    if "test for drugner task" in folders:
        return "test-drugs"
    return "test" if {"test", "test for ddi extraction task"}.intersection(folders) else "train"

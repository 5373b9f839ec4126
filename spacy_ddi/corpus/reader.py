"""Reads DocBin files as Examples, for training and evaluation."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from spacy_ddi.corpus.headings import with_heading
from spacy_ddi.errors import InputError
from spacy_ddi.interaction import is_annotated
from spacy_ddi.pipeline.mentions import SPANS_KEY


@registry.readers("spacy_ddi.Corpus.v1")
def create_reader(
    path: Path | None, relations: bool = False, headings: float = 0.0, limit: int = 0
) -> Callable[[Language], Iterator[Example]]:
    """
    path (Path): A .spacy file, or a folder of them.
    relations (bool): Keep only the Docs that can teach relations, so that every batch does.
    headings (float): With `relations`, run a made-up heading into this share of the sentences.
    limit (int): Read at most this many Docs; 0 reads all.
    """
    if path is None:
        raise InputError("No data was named. Add --paths.train FILE and --paths.dev FILE.")
    return partial(
        read_examples, path=Path(path), relations=relations, headings=headings, limit=limit
    )


def read_examples(
    nlp: Language, path: Path, *, relations: bool = False, headings: float = 0.0, limit: int = 0
) -> Iterator[Example]:
    """Examples whose predicted Doc is raw text. Gold drugs are taken from the reference."""
    docs = [doc for doc in read_docs(path, nlp.vocab) if len(doc)]
    if relations:
        docs = [doc for doc in docs if is_annotated(doc)]
        if not docs:
            raise InputError(
                f"{path}: no Doc has doc._.ddis. Assign it, and save the Docs with "
                "DocBin(store_user_data=True)."
            )
        docs = [doc for doc in docs if SPANS_KEY not in doc.spans or len(doc.spans[SPANS_KEY]) > 1]
        chance = random.Random(0)
        docs = [with_heading(doc, chance) if chance.random() < headings else doc for doc in docs]
    for doc in islice(docs, limit or None):
        yield Example(nlp.make_doc(doc.text), doc)


def read_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    files = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
    if not files or not path.exists():
        raise InputError(f"{path}: no .spacy file. Make one with `spacy-ddi convert`.")
    for file in files:
        try:
            docbin = DocBin().from_disk(file)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{file}: not a DocBin. Make one with `spacy-ddi convert`.") from error
        yield from docbin.get_docs(vocab)

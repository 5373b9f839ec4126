"""Model-labelled sentences that teach the recogniser the words of real text that are no drugs.

The DDI corpus is all about drugs, so a recogniser trained on it alone takes "zoster" or "thorax"
for one. Here it labels sentences with words that the corpus lacks, and is overruled wherever it
marks a lower-case word that no source knows as a drug.
"""

import random
import shutil
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin, Span

from spacy_ddi.cli.running import Commands, new_command
from spacy_ddi.corpus.reader import read_docs
from spacy_ddi.linking.dictionary import load_dictionary
from spacy_ddi.linking.vocabulary import link
from spacy_ddi.loading import load_pipeline
from spacy_ddi.pipeline.mentions import SPANS_KEY
from spacy_ddi.provenance import PROVENANCE
from spacy_ddi.words import WORD, fold, split_words

_MAX_WORDS = 45


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "self-label", self_label)
    parser.add_argument("text", type=Path, help="sentences between blank lines, from gather-text")
    parser.add_argument("corpus", type=Path, help="the folder of train.spacy and dev.spacy")
    parser.add_argument("output", type=Path, help="the folder for the enlarged corpus")
    parser.add_argument("--drugs", required=True, help="the pipeline that labels")


def self_label(arguments: Namespace) -> None:
    """Add model-labelled sentences to the training set of the drug recogniser."""
    nlp = load_pipeline(arguments.drugs)
    gold = list(read_docs(arguments.corpus / "train.spacy", nlp.vocab))
    sentences = arguments.text.read_text("utf-8").split("\n\n")
    random.Random(0).shuffle(sentences)
    judge = Judge(gold)
    docs = nlp.pipe(_with_new_words(sentences, {w for doc in gold for w in split_words(doc.text)}))
    labelled = [doc for doc in docs if judge.correct(doc)]
    arguments.output.mkdir(exist_ok=True)
    DocBin(docs=gold + labelled, store_user_data=True).to_disk(arguments.output / "train.spacy")
    shutil.copy(arguments.corpus / "dev.spacy", arguments.output)
    print(f"{arguments.output}: {len(gold):,} gold and {len(labelled):,} model-labelled sentences")


class Judge:
    """Weighs predicted mentions against the dictionary and the gold training set."""

    def __init__(self, gold: list[Doc]) -> None:
        drugs = [drug for doc in gold for drug in doc.spans[SPANS_KEY]]
        self._names = {fold(drug.text) for drug in drugs} | load_dictionary().preferred_names.keys()
        self._class_words = {_last_word(drug) for drug in drugs if drug.label_ == "group"}

    def correct(self, doc: Doc) -> bool:
        """Drop the mentions that are ordinary words. False if the Doc is too doubtful to use."""
        unknown = [drug for drug in doc.spans[SPANS_KEY] if not self._is_known(drug)]
        # With a capital it may be a brand or a code, and around a known name a fuller name.
        if any(
            d.text != d.text.lower() or self._names.intersection(d.text.split()) for d in unknown
        ):
            return False
        doc.spans[SPANS_KEY] = [drug for drug in doc.spans[SPANS_KEY] if self._is_known(drug)]
        doc.user_data[PROVENANCE] = {"corpus": "model-labelled"}
        return True

    def _is_known(self, drug: Span) -> bool:
        name = fold(drug.text)
        is_class = drug.label_ == "group" and _last_word(drug) in self._class_words
        return is_class or bool({name, name.removesuffix("s")} & self._names or link(name))


def _last_word(drug: Span) -> str:
    return split_words(drug.text)[-1].removesuffix("s")


def _with_new_words(sentences: list[str], seen: set[str]) -> Iterator[str]:
    for sentence in sentences:
        words = WORD.findall(sentence)
        new = {word for word in words if word.isalpha() and word.islower()} - seen
        if new and len(words) <= _MAX_WORDS:
            seen |= new
            yield sentence

"""What is known of the DDI corpus of 2013: its source, its licence and its totals."""

from collections import Counter
from dataclasses import replace

from spacy_ddi.corpus.records import Sentence
from spacy_ddi.errors import InputError

LICENSE = "CC BY-NC 4.0"
_SUB_CORPORA = {"DDI-DrugBank.": "DrugBank", "DDI-MedLine.": "MedLine"}
_FIELDS = ("documents", "sentences", "mentions", "discontinuous", "pairs")
_TYPES = ("mechanism", "effect", "advise", "int")
# The 189 of type `int` include the one interaction that the corpus leaves without a type.
_TOTALS = {
    "train": (714, 6976, 14765, 38, 27792, 1319, 1687, 826, 189),
    "test": (191, 1299, 3040, 9, 5716, 302, 360, 221, 96),
    "test-drugs": (112, 665, 686),
}


def credit(sentence: Sentence) -> Sentence:
    """Give a sentence of the DDI corpus, known by its id, its sub-corpus and licence."""
    for prefix, corpus in _SUB_CORPORA.items():
        if sentence.id.startswith(prefix):
            return replace(sentence, corpus=corpus, license=LICENSE)
    return sentence


def count(sentences: list[Sentence]) -> Counter[str]:
    mentions = [mention for sentence in sentences for mention in sentence.mentions]
    pairs = [pair for sentence in sentences for pair in sentence.pairs or ()]
    return Counter(
        documents=len({sentence.document for sentence in sentences}),
        sentences=len(sentences),
        mentions=len(mentions),
        discontinuous=sum(len(mention.parts) > 1 for mention in mentions),
        pairs=len(pairs),
    ) + Counter(pair.type for pair in pairs if pair.type)


def check_totals(splits: dict[str, list[Sentence]], source: str) -> None:
    """Refuse a copy of the whole corpus that differs from the published one."""
    is_whole_corpus = splits.keys() == _TOTALS.keys() and all(
        sentence.license == LICENSE for sentences in splits.values() for sentence in sentences
    )
    if not is_whole_corpus:
        return
    for split, totals in _TOTALS.items():
        found = count(splits[split])
        for name, total in zip(_FIELDS + _TYPES, totals, strict=False):
            if found[name] != total:
                raise InputError(
                    f"{source}: {split} has {found[name]} {name} where the DDI corpus has {total}, "
                    "so scores on it would not be comparable. Use the unchanged archive, or "
                    "convert its folders one at a time."
                )

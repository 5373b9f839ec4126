"""An annotated sentence as a corpus gives it, and the Doc that holds all of it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_ddi.errors import InputError
from spacy_ddi.interaction import Interaction, span_at
from spacy_ddi.pipeline.mentions import SPANS_KEY
from spacy_ddi.provenance import PROVENANCE
from spacy_ddi.sentences import Range, join_across, split_sentences
from spacy_ddi.tokenizer import blank_pipeline


@dataclass(frozen=True)
class Mention:
    id: str
    label: str
    text: str
    parts: tuple[Range, ...]

    def shifted(self, by: int) -> "Mention":
        return replace(self, parts=tuple((start + by, end + by) for start, end in self.parts))

    def fits(self, text: str) -> bool:
        """Whether the offsets give the mention's text, spacing aside."""
        inside = all(0 <= start < end <= len(text) for start, end in self.parts)
        found = "".join(text[start:end] for start, end in self.parts)
        return inside and "".join(found.split()) == "".join(self.text.split()) != ""


@dataclass(frozen=True)
class Pair:
    id: str
    first: str
    second: str
    # None for a pair that does not interact.
    type: str | None


@dataclass(frozen=True)
class Sentence:
    id: str
    document: str
    text: str
    mentions: list[Mention]
    # None where the corpus does not say which drugs interact.
    pairs: list[Pair] | None
    corpus: str = ""
    license: str = ""


@dataclass
class Conversion:
    """Sentences by the name of their split, and a line for each repair made on the way."""

    splits: dict[str, list[Sentence]] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)


def check_mention(mention: Mention, text: str, file: str, repairs: list[str]) -> Mention:
    """Give the mention if it fits its text, or if it does when moved by one character."""
    if mention.fits(text):
        return mention
    for shift in (1, -1):
        if (moved := mention.shifted(shift)).fits(text):
            repairs.append(f"{file}: {mention.id}: moved '{mention.text}' by {shift:+} character")
            return moved
    found = " ".join(text[start:end] for start, end in mention.parts)
    raise InputError(
        f"{file}: {mention.id}: the offsets give {found!r}, not {mention.text!r}. Correct them."
    )


def check_pair(pair: Pair, mention_ids: Iterable[str], file: str) -> Pair:
    for missing in {pair.first, pair.second}.difference(mention_ids):
        raise InputError(f"{file}: {pair.id}: there is no mention {missing}. Correct the pair.")
    if pair.first == pair.second:
        raise InputError(f"{file}: {pair.id}: it pairs {pair.first} with itself. Correct it.")
    return pair


def cut_into_sentences(
    document: str, text: str, mentions: dict[str, Mention], pairs: list[Pair]
) -> list[Sentence]:
    """Cut a document into sentences, but never between the two drugs of a pair."""
    unbroken = [_extent(mention) for mention in mentions.values()]
    unbroken += [_extent(mentions[pair.first], mentions[pair.second]) for pair in pairs]
    ranges = join_across(split_sentences(text), unbroken)
    starts = [start for start, _ in ranges]
    homes = {name: bisect_right(starts, _extent(m)[0]) - 1 for name, m in mentions.items()}
    own_mentions, own_pairs = defaultdict(list), defaultdict(list)
    for name, mention in mentions.items():
        own_mentions[homes[name]].append(mention.shifted(-starts[homes[name]]))
    for pair in pairs:
        own_pairs[homes[pair.first]].append(pair)
    return [
        Sentence(f"{document}.s{n}", document, text[start:end], own_mentions[n], own_pairs[n])
        for n, (start, end) in enumerate(ranges)
    ]


def _extent(*mentions: Mention) -> Range:
    offsets = [offset for mention in mentions for part in mention.parts for offset in part]
    return min(offsets), max(offsets)


def to_doc(sentence: Sentence, nlp: Language) -> Doc:
    """One sentence as a Doc, with its tokens cut wherever a mention starts or ends."""
    text = sentence.text
    cuts = {offset for mention in sentence.mentions for part in mention.parts for offset in part}
    words, spaces = [], []
    for token in nlp.make_doc(text):
        start, end = token.idx, token.idx + len(token)
        edges = [start, *(n for n in range(start + 1, end) if n in cuts), end]
        words += [text[a:b] for a, b in pairwise(edges)]
        spaces += [False] * (len(edges) - 2) + [bool(token.whitespace_)]
    doc = Doc(nlp.vocab, words, spaces, sent_starts=[n == 0 for n in range(len(words))])
    spans = {m.id: span_at(doc, *m.parts[0], m.label, span_id=m.id) for m in sentence.mentions}
    doc.spans[SPANS_KEY] = list(spans.values())
    if sentence.pairs is not None:
        doc._.ddis = [
            Interaction(spans[pair.first], spans[pair.second], pair.type)
            for pair in sentence.pairs
            if pair.type
        ]
    doc.user_data[PROVENANCE] = {
        "sentence": sentence.id,
        "document": sentence.document,
        "corpus": sentence.corpus,
        "license": sentence.license,
        "parts": {m.id: m.parts for m in sentence.mentions if len(m.parts) > 1},
        "pairs": [(pair.id, pair.first, pair.second) for pair in sentence.pairs or ()],
    }
    return doc


def write_docbin(sentences: list[Sentence], path: Path) -> None:
    nlp = blank_pipeline()
    docs = (to_doc(sentence, nlp) for sentence in sentences)
    DocBin(docs=docs, store_user_data=True).to_disk(path)


def split_off(sentences: list[Sentence], every: int) -> tuple[list[Sentence], list[Sentence]]:
    """Set aside each `every`th document, in the order of their ids, as (rest, set aside)."""
    documents = sorted({sentence.document for sentence in sentences})
    held_out = set(documents[every - 1 :: every])
    return (
        [sentence for sentence in sentences if sentence.document not in held_out],
        [sentence for sentence in sentences if sentence.document in held_out],
    )

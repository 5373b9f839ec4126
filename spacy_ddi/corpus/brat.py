"""Reads brat standoff annotation: a .txt file, and an .ann file of mentions and relations."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from spacy_ddi.corpus.records import Mention, Pair, Sentence, check_mention, check_pair
from spacy_ddi.errors import InputError
from spacy_ddi.sentences import Range, join_across, split_sentences

_MENTION = re.compile(r"(T\S+)\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)\s(.*)")
_RELATION = re.compile(r"(R\S+)\s+(\S+) \S+:(\S+) \S+:(\S+)")
# Notes, attributes, normalizations and equivalences say nothing about which drugs interact.
_OTHER = re.compile(r"(#\S*|[AMN]\d+|\*)\s.*")


def read_brat(text: str, annotation: str, file: str, repairs: list[str]) -> Iterator[Sentence]:
    """Cut a document into sentences, but never between two drugs that interact."""
    mentions, pairs = _parse(annotation, file)
    # An editor or git may have changed the line ends since brat counted the characters.
    for saved_as in (text, text.replace("\r\n", "\n")):
        if all(mention.fits(saved_as) for mention in mentions.values()):
            text = saved_as
            break
    mentions = {name: check_mention(m, text, file, repairs) for name, m in mentions.items()}
    pairs = [check_pair(pair, mentions, file) for pair in pairs]
    unbroken = [_extent(mention) for mention in mentions.values()]
    unbroken += [_extent(mentions[pair.first], mentions[pair.second]) for pair in pairs]
    ranges = join_across(split_sentences(text), unbroken)
    starts = [start for start, _ in ranges]

    document = file.rpartition(".")[0]
    sentences = [
        Sentence(f"{document}.s{number}", document, text[start:end], [], [])
        for number, (start, end) in enumerate(ranges)
    ]
    homes = {name: bisect_right(starts, _extent(m)[0]) - 1 for name, m in mentions.items()}
    for name, mention in mentions.items():
        sentences[homes[name]].mentions.append(mention.shifted(-starts[homes[name]]))
    for pair in pairs:
        home_pairs = sentences[homes[pair.first]].pairs
        assert home_pairs is not None
        home_pairs.append(pair)
    yield from sentences


def _parse(annotation: str, file: str) -> tuple[dict[str, Mention], list[Pair]]:
    mentions: dict[str, Mention] = {}
    pairs = []
    for number, line in enumerate(re.split(r"\r\n?|\n", annotation), 1):
        line = line.strip()
        if match := _MENTION.fullmatch(line):
            name, label, offsets, text = match.groups()
            parts = tuple((int(a), int(b)) for a, b in map(str.split, offsets.split(";")))
            if name in mentions:
                raise InputError(f"{file}: {name}: two mentions have this id. Rename one.")
            mentions[name] = Mention(name, label.lower(), text, parts)
        elif match := _RELATION.fullmatch(line):
            name, kind, first, second = match.groups()
            pairs.append(Pair(name, first, second, kind.lower()))
        elif line and not _OTHER.fullmatch(line):
            raise InputError(
                f"{file}: line {number}: cannot read {line[:40]!r}. Write a drug as "
                "'T1<tab>DRUG 0 8<tab>warfarin' and a pair as 'R1<tab>EFFECT Arg1:T1 Arg2:T2'."
            )
    return mentions, pairs


def _extent(*mentions: Mention) -> Range:
    offsets = [offset for mention in mentions for part in mention.parts for offset in part]
    return min(offsets), max(offsets)

"""Reads brat standoff annotation: a .txt file, and an .ann file of mentions and relations."""

import re

from spacy_ddi.corpus.records import (
    Mention,
    Pair,
    Sentence,
    check_mention,
    check_pair,
    cut_into_sentences,
)
from spacy_ddi.errors import InputError

_MENTION = re.compile(r"(T\S+)\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)\s(.*)")
_RELATION = re.compile(r"(R\S+)\s+(\S+) \S+:(\S+) \S+:(\S+)")
# Notes, attributes, normalizations and equivalences say nothing about which drugs interact.
_OTHER = re.compile(r"(#\S*|[AMN]\d+|\*)\s.*")


def read_brat(text: str, annotation: str, file: str, repairs: list[str]) -> list[Sentence]:
    mentions, pairs = _parse(annotation, file)
    # An editor or git may have changed the line ends since brat counted the characters.
    for saved_as in (text, text.replace("\r\n", "\n")):
        if all(mention.fits(saved_as) for mention in mentions.values()):
            text = saved_as
            break
    mentions = {name: check_mention(m, text, file, repairs) for name, m in mentions.items()}
    pairs = [check_pair(pair, mentions, file) for pair in pairs]
    return cut_into_sentences(file.rpartition(".")[0], text, mentions, pairs)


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

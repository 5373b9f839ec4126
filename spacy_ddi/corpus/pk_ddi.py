"""Reads the PK DDI corpus (Boyce et al., 2012): a CSV of statements, and the texts."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from spacy_ddi.corpus.records import Mention, Pair, Sentence, check_mention, cut_into_sentences
from spacy_ddi.errors import InputError
from spacy_ddi.readers.decoding import decode

TEST_EVERY = 4


def is_pk_ddi(content: bytes) -> bool:
    return b"precipitant span start" in content[:1000].replace(b"\0", b"").lower()


def read_pk_ddi(
    table: PurePosixPath, files: Mapping[PurePosixPath, bytes], repairs: list[str]
) -> Iterator[Sentence]:
    """A statement's type is its phrase type. One of negative modality is no interaction."""
    texts = {name.name: name for name in files if name.is_relative_to(table.parent)}
    rows = defaultdict(list)
    for number, row in enumerate(csv.DictReader(decode(files[table], str(table)).splitlines()), 2):
        if any(row.values()):
            rows[row.get("FileName", "")].append((f"line {number}", row))
    for name, statements in sorted(rows.items()):
        if name not in texts:
            raise InputError(f"{table}: {statements[0][0]}: '{name}' is missing. Put it beside it.")
        text = decode(files[texts[name]], str(texts[name]))
        document = PurePosixPath(name).stem
        mentions: dict[str, Mention] = {}
        pairs: dict[frozenset[str], Pair] = {}
        for line, row in statements:
            try:
                drugs = [_mention(row, role, text) for role in ("Precipitant", "Object")]
                interacts = row["Modality"].lower() == "positive"
                kind = row["Interaction Phrase Type"].lower() if interacts else None
            except (KeyError, ValueError, TypeError, AttributeError) as error:
                raise InputError(f"{table}: {line}: bad or missing {error}. Correct it.") from error
            mentions |= {d.id: check_mention(d, text, f"{table}: {line}", repairs) for d in drugs}
            pair = Pair(f"{document}.p{line.split()[1]}", drugs[0].id, drugs[1].id, kind)
            # A pair may have several statements, such as one for its level and one for its peak.
            earlier = pairs.setdefault(frozenset((pair.first, pair.second)), pair)
            if earlier.type != kind:
                kept = earlier if earlier.type else pair
                pairs[frozenset((pair.first, pair.second))] = kept
                repairs.append(f"{table}: {line}: this pair has two types, and keeps '{kept.type}'")
        yield from cut_into_sentences(document, text, mentions, list(pairs.values()))


def _mention(row: Mapping[str, str], role: str, text: str) -> Mention:
    start, end = int(row[f"{role} Span Start"]), int(row[f"{role} Span End"])
    name = row[role].strip()
    # The table has "?" for Greek letters.
    if text[start:end].encode("ascii", "replace").decode() == name:
        name = text[start:end]
    label = "_".join(row[f"{role} Type"].lower().split())
    return Mention(f"e{start}-{end}", label, name, ((start, end),))

"""Tagged citations: MEDLINE (.nbib) from PubMed, and RIS from reference managers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO

from spacy_ddi.readers.decoding import text_lines
from spacy_ddi.readers.passage import BREAK, Reading, Section, article, literature_url
from spacy_ddi.readers.text import file_id

# A word processor may have changed the spaces and the hyphen.
_TAGGED = re.compile(r"([A-Z][A-Z0-9]{3}|[A-Z][A-Z0-9]{1,2}\s{1,2})[-\u2013\u2014](?:\s|$)(.*)")


def read_medline(file: IO[bytes], source: str) -> Reading:
    for fields in _records(text_lines(file, source), "PMID"):
        pmid = fields["PMID"][0].strip()
        title = BREAK.join(fields["TI"] or fields["BTI"])
        abstract = BREAK.join(fields["AB"]).strip() or BREAK.join(fields["OAB"])
        yield article(source, pmid, title, [Section("abstract", abstract)], literature_url(pmid))


def read_ris(file: IO[bytes], source: str) -> Reading:
    for number, fields in enumerate(_records(text_lines(file, source), "TY"), 1):
        linked = re.search(r"ncbi\.nlm\.nih\.gov/(?:pubmed/)?(\d+)", " ".join(fields["UR"]))
        pmid = linked[1] if linked else ""
        ids = [pmid, *fields["DO"], *fields["AN"], *fields["ID"], f"{file_id(source)}:{number}"]
        doc_id = next(filter(None, map(str.strip, ids)))
        title = BREAK.join(fields["TI"] or fields["T1"])
        abstract = Section("abstract", BREAK.join(fields["AB"] or fields["N2"]))
        yield article(source, doc_id, title, [abstract], literature_url(pmid))


def _records(lines: Iterable[str], first_tag: str) -> Iterator[dict[str, list[str]]]:
    """The values of each tag. A line without a tag continues the value above it."""
    fields: dict[str, list[list[str]]] = {}
    value: list[str] = []
    for line in lines:
        if match := _TAGGED.match(line):
            tag = match[1].strip()
            if tag == first_tag and first_tag in fields:
                yield _joined(fields)
                fields = {}
            fields.setdefault(tag, []).append(value := [match[2]])
        elif line.strip():
            value.append(line.strip())
    if first_tag in fields:
        yield _joined(fields)


def _joined(fields: dict[str, list[list[str]]]) -> dict[str, list[str]]:
    return defaultdict(list, {tag: list(map("\n".join, values)) for tag, values in fields.items()})

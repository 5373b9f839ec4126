"""PubMed's "Abstract (text)" export: paragraphs without tags, each record ending in its PMID."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import IO

from spacy_ddi.errors import InputError
from spacy_ddi.readers.decoding import text_lines
from spacy_ddi.readers.passage import BREAK, Reading, Section, article, literature_url

PMID = re.compile(r"^PMID: *(\d+)", re.MULTILINE)
CITATION = re.compile(r"(?:\d+[.:] )?[^.\n]{2,200}[.\]]\s+(?:19|20)\d\d[ ;:.]")
_AUTHOR = re.compile(r"(?:\S+ ){1,4}[A-Z]{1,4}(?: Jr| Sr| \d\w\w)?(?:\(\w+\)|\(#\))*(?:[,;] |\.$)")
_NOT_PROSE = re.compile(
    r"Author information|Collaborators?:|\[Article in|\[No authors|Copyright|\u00a9|\(c\) "
    r"|DOI:|PMCID:|Conflict of interest"
    r"|(?:Comment|Erratum|Update|Retraction|Republished|Corrected|Expression)"
    r"[\w ]{0,25} (?:in|on|of|for|from)\s*\n"
)


def read_abstracts(file: IO[bytes], source: str) -> Reading:
    record: list[str] = []
    for paragraph in _paragraphs(text_lines(file, source)):
        if pmid := PMID.search(paragraph):
            # What stands between the last record's PMID and this one's citation is a disclosure.
            start = next((n for n, text in enumerate(record) if CITATION.match(text)), 0)
            title, *rest = [p for p in record[start + 1 :] if not _NOT_PROSE.match(p)] or [""]
            if rest and _AUTHOR.match(" ".join(rest[0].split())):
                del rest[0]
            abstract = Section("abstract", BREAK.join(rest))
            yield article(source, pmid[1], title, [abstract], literature_url(pmid[1]))
            record = []
        else:
            record.append(paragraph)
    if any(map(CITATION.match, record)):
        yield InputError(f"{source}: its last record has no PMID, and is cut off. Export it again.")


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    for is_blank, group in groupby(map(str.strip, lines), lambda line: not line):
        if not is_blank:
            yield "\n".join(group)

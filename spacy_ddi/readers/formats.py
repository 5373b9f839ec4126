"""Chooses a file's reader by its content."""

import csv
import io
import re
from itertools import islice
from typing import IO

from spacy_ddi.errors import InputError
from spacy_ddi.readers import abstracts
from spacy_ddi.readers.bioc import PUBTATOR_LINE, read_bioc_xml, read_pubtator
from spacy_ddi.readers.citations import read_medline, read_ris
from spacy_ddi.readers.decoding import read_head
from spacy_ddi.readers.delimited import HEADER_LINES, find_header
from spacy_ddi.readers.jats import read_jats
from spacy_ddi.readers.json_records import read_json
from spacy_ddi.readers.passage import Reading
from spacy_ddi.readers.pdf import read_pdf
from spacy_ddi.readers.pubmed import read_pubmed
from spacy_ddi.readers.spl import read_spl
from spacy_ddi.readers.tables import read_table, text_columns
from spacy_ddi.readers.text import read_text

# The first tag after any declarations and comments.
_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:\w+:)?([A-Za-z][\w.-]*)([\s/>][^>]*)",
    re.DOTALL | re.IGNORECASE,
)
_XML_READERS = {
    "PubmedArticleSet": read_pubmed,
    "PubmedArticle": read_pubmed,
    "article": read_jats,
    "pmc-articleset": read_jats,
    "collection": read_bioc_xml,
}
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*(?:"|\]\s*\Z)')
_STRUCTURED = (".xml", ".nxml", ".json", ".csv", ".tsv", ".pdf", ".zip", ".nbib", ".ris")
_TOP_LINES = 40


def read_file(file: IO[bytes], source: str, text_column: str | None) -> Reading:
    is_pdf = b"%PDF-" in file.read(1024)
    file.seek(0)
    if is_pdf:
        return read_pdf(file, source)
    head, _ = read_head(file, source)
    head = re.sub(r"\r\n?", "\n", head)
    top = "\n".join(head.lstrip().split("\n", _TOP_LINES)[:_TOP_LINES])
    name = source.lower().removesuffix(".gz")
    if not top and name.endswith(_STRUCTURED):
        raise InputError(f"{source}: it is empty. Export or download it again.")
    if (root := _ROOT.match(head)) and (
        name.endswith(("xml", "html")) or re.search(r"<\?xml|</", head)
    ):
        return _read_xml(file, source, root)
    if _JSON.match(head) or name.endswith((".json", ".jsonl", ".ndjson")):
        return read_json(file, source, head, text_column)
    if re.search(r"^PMID[-\u2013\u2014]\s*\d", top, re.MULTILINE):
        return read_medline(file, source)
    if re.search(r"^TY\s{1,2}[-\u2013\u2014]\s", top, re.MULTILINE):
        return read_ris(file, source)
    if PUBTATOR_LINE.match(top):
        return read_pubtator(file, source)
    if abstracts.CITATION.match(top) and abstracts.PMID.search(head):
        return abstracts.read_abstracts(file, source)
    if _is_table(head, text_column) or name.endswith((".csv", ".tsv")):
        return read_table(file, source, text_column)
    if top.startswith((r"{\rtf", "%!PS")):
        raise _unknown(source, "RTF or PostScript")
    if name.endswith((".xml", ".nxml")) and "</" in head:
        raise InputError(f"{source}: not well-formed XML (text before the root). Remove that.")
    return read_text(file, source)


def _read_xml(file: IO[bytes], source: str, root: re.Match[str]) -> Reading:
    if root[1] == "document" and "urn:hl7-org:v3" in root[2]:
        return read_spl(file, source)
    if root[1] not in _XML_READERS:
        raise _unknown(source, f"markup with the root <{root[1]}>")
    return _XML_READERS[root[1]](file, source)


def _is_table(head: str, text_column: str | None) -> bool:
    """Whether a line names a text column and the next ones have its width, as prose would not."""
    lines = list(islice(io.StringIO(head), HEADER_LINES + 200))
    if (header := find_header(lines, text_columns(text_column))) is None:
        return False
    try:
        rows = csv.reader(lines[header[0] :], delimiter=header[1])
        widths = [len(row) for row in islice(filter(None, rows), 4)]
    except csv.Error:
        return False
    return len(widths) > 1 and widths[0] > 1 and len(set(widths)) == 1


def _unknown(source: str, what: str) -> InputError:
    return InputError(f"{source}: unknown format ({what}). Save its text as a plain text file.")

"""PubMed XML, from efetch or from the baseline and update files."""

from typing import IO

from spacy_ddi.errors import InputError
from spacy_ddi.readers.markup import plain_text
from spacy_ddi.readers.passage import Reading, Section, article, literature_url
from spacy_ddi.readers.xml_stream import xml_records

_ABSTRACTS = (
    "*/Article/Abstract/AbstractText | */Abstract/AbstractText"
    " | */OtherAbstract[not(@Language) or @Language='eng']/AbstractText"
)
_TITLES = "*/Article/ArticleTitle | */ArticleTitle | *[not(ArticleTitle)]/Book/BookTitle"


def read_pubmed(file: IO[bytes], source: str) -> Reading:
    for record in xml_records(file, source, "PubmedArticle", "PubmedBookArticle"):
        if pmid := record.findtext("*/PMID", "").strip():
            sections = [
                Section(part.get("Label") or "abstract", plain_text([part]))
                for part in record.xpath(_ABSTRACTS)
            ]
            title = plain_text(record.xpath(_TITLES))
            yield article(source, pmid, title, sections, literature_url(pmid))
        else:
            yield InputError(f"{source}: line {record.sourceline}: no PMID. Export it again.")

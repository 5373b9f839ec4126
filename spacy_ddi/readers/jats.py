"""Full-text articles in JATS, as PubMed Central gives them."""

from collections.abc import Iterator
from typing import IO

from spacy_ddi.readers.markup import plain_text
from spacy_ddi.readers.passage import Reading, Section, article, literature_url, one_line
from spacy_ddi.readers.text import file_id
from spacy_ddi.readers.xml_stream import Element, xml_records

_PROSE = "front/article-meta/abstract | body | floats-group | back/app-group/app | sub-article/body"


def read_jats(file: IO[bytes], source: str) -> Reading:
    for number, paper in enumerate(xml_records(file, source, "article"), 1):
        ids = {
            found.get("pub-id-type"): (found.text or "").strip()
            for found in paper.iterfind("front/article-meta/article-id")
        }
        pmc = (ids.get("pmc") or ids.get("pmcid", "")).removeprefix("PMC")
        doc_id = ids.get("pmid") or (pmc and f"PMC{pmc}") or ids.get("doi")
        title = plain_text(paper.iterfind("front/article-meta/title-group/article-title"))
        sections = [
            section
            for part in paper.xpath(_PROSE)
            for section in _sections(part, ("abstract",) if part.tag == "abstract" else ())
        ]
        doc_id = doc_id or f"{file_id(source)}:{number}"
        yield article(source, doc_id, title, sections, literature_url(doc_id))


def _sections(element: Element, above: tuple[str, ...]) -> Iterator[Section]:
    title = one_line(plain_text(element.iterfind("title")))
    path = (*above, title) if title and element.tag != "abstract" else above
    subsections = element.findall("sec")
    for subsection in subsections:
        element.remove(subsection)
    yield Section(" > ".join(path) or None, plain_text([element]))
    for subsection in subsections:
        yield from _sections(subsection, path)

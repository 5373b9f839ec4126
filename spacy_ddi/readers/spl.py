"""Drug labels in Structured Product Labeling XML, as DailyMed gives them."""

from collections.abc import Iterator
from typing import IO

from spacy_ddi.readers.markup import blocks, plain_text
from spacy_ddi.readers.passage import BREAK, Passage, Reading, Section, dailymed_url, one_line
from spacy_ddi.readers.text import file_id
from spacy_ddi.readers.xml_stream import Element, xml_records

_NAMESPACES = {"s": "urn:hl7-org:v3"}
# LOINC's code for the section of references.
_REFERENCES = "34093-5"
_PRODUCT = "//s:subject/s:manufacturedProduct/*"
_ACTIVE = "(//s:ingredient[starts-with(@classCode, 'ACTI')]/* | //s:activeIngredientSubstance)"
# A kit's alcohol swab or diluent is a part with a name of its own, and is not the label's drug.
_OWN = f"[not(ancestor::s:partProduct[s:name and not(s:name = {_PRODUCT}/s:name)])]"
# The generic name comes first, as it stands for the drug where a sentence leaves that unnamed.
_NAMES = ("//s:genericMedicine/s:name", f"{_PRODUCT}/s:name", f"{_ACTIVE}//s:name")


def read_spl(file: IO[bytes], source: str) -> Reading:
    for label in xml_records(file, source, "document"):
        set_id = _find(label, "string(s:setId/@root)").strip() or file_id(source)
        names = {name.lower(): name for path in _NAMES for name in _names(label, path + _OWN)}
        products = _names(label, f"{_PRODUCT}/s:name")
        # A label's own title is mostly the same legal notice.
        title = products[0] if products else one_line(plain_text(_find(label, "s:title")))
        sections = _sections(_find(label, "s:component/s:structuredBody"), ())
        url = dailymed_url(set_id)
        yield Passage(source, set_id, tuple(sections), title or None, url, tuple(names.values()))


def _sections(parents: list[Element], above: tuple[str, ...]) -> Iterator[Section]:
    for section in (s for parent in parents for s in _find(parent, "s:component/s:section")):
        if _find(section, "string(s:code/@code)") == _REFERENCES:
            continue
        title = " ".join(block for title in _find(section, "s:title") for block in blocks(title))
        kind = "" if above else _find(section, "string(s:code/@displayName)")
        path = (*above, name) if (name := title or kind.removesuffix(" SECTION")) else above
        text = plain_text(_find(section, "s:text | s:excerpt/s:highlight/s:text"))
        yield Section(" > ".join(path) or None, f"{title}{BREAK}{text}")
        yield from _sections([section], path)


def _names(label: Element, path: str) -> list[str]:
    return [name for found in _find(label, path) if (name := one_line(found.text or ""))]


def _find(element: Element, path: str) -> Element:
    return element.xpath(path, namespaces=_NAMESPACES)

"""BioC, in XML and JSON, and PubTator's text format. Their annotations are not used."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import IO, Any

from spacy_ddi.errors import InputError
from spacy_ddi.readers.decoding import text_lines
from spacy_ddi.readers.passage import BREAK, Passage, Reading, Section, literature_url, one_line
from spacy_ddi.readers.xml_stream import Element, xml_records

PUBTATOR_LINE = re.compile(r"([^|\s]+)\|([ta])\|(.*)", re.IGNORECASE)
_NOT_PROSE = ("ref", "auth_cont")


def read_bioc_xml(file: IO[bytes], source: str) -> Reading:
    for document in xml_records(file, source, "document"):
        passages = [_as_json(passage) for passage in document.iterfind("passage")]
        yield bioc_passage({"id": document.findtext("id", ""), "passages": passages}, source)


def bioc_passage(document: Mapping[str, Any], source: str) -> Passage:
    sections = []
    for passage in document["passages"]:
        infons = passage.get("infons") or {}
        name = (infons.get("section_type") or infons.get("type") or "").strip().lower() or None
        if name not in _NOT_PROSE:
            sentences = (sentence["text"] or "" for sentence in passage.get("sentences") or ())
            sections.append(Section(name, passage.get("text") or BREAK.join(sentences)))
    return _paper(source, str(document["id"]).strip(), sections)


def read_pubtator(file: IO[bytes], source: str) -> Reading:
    # Annotations have tabs where text has bars.
    lines = (line.strip() for line in text_lines(file, source))
    rows = (
        (PUBTATOR_LINE.match(line), line)
        for line in lines
        if line and not re.match(r"[^|\s]+\t", line)
    )
    for doc_id, group in groupby(rows, lambda row: row[0] and row[0][1]):
        found = list(group)
        if doc_id is None:
            problem = f"cannot read {found[0][1][:40]!r}. Keep each title and abstract on one line."
            yield InputError(f"{source}: {problem}")
        else:
            names = {"t": "title", "a": "abstract"}
            yield _paper(
                source, doc_id, [Section(names[m[2].lower()], m[3]) for m, _ in found if m]
            )


def _paper(source: str, doc_id: str, sections: list[Section]) -> Passage:
    title = next((one_line(text) for name, text in sections if name == "title"), None)
    return Passage(source, doc_id, tuple(sections), title, literature_url(doc_id))


def _as_json(passage: Element) -> dict[str, Any]:
    return {
        "infons": {infon.get("key"): infon.text for infon in passage.iterfind("infon")},
        "text": passage.findtext("text"),
        "sentences": [{"text": s.findtext("text")} for s in passage.iterfind("sentence")],
    }

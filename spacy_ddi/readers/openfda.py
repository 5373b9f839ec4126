"""Drug labels in openFDA's JSON, where a section is a list of flattened texts."""

import re
from collections.abc import Mapping
from typing import Any

from lxml import etree

from spacy_ddi.readers.markup import blocks
from spacy_ddi.readers.passage import BREAK, Passage, Section, dailymed_url
from spacy_ddi.readers.xml_stream import SAFE

_NOT_PROSE = ("references", "references_table", "spl_product_data_elements")
_NAMES = ("generic_name", "brand_name", "substance_name")
_ANCHOR = 40


def label_passage(label: Mapping[str, Any], source: str) -> Passage:
    facts = label.get("openfda") or {}
    names = {name.lower(): name for field in _NAMES for name in facts.get(field, ())}
    texts = {k: v for k, v in label.items() if isinstance(v, list) and k not in _NOT_PROSE}
    sections = [
        Section(name, _with_tables(BREAK.join(texts.get(name, ())), texts.get(f"{name}_table", [])))
        for name in dict.fromkeys(field.removesuffix("_table") for field in texts)
    ]
    set_id = str(label.get("set_id") or label["id"])
    title = next(iter(facts.get("brand_name") or names.values()), None)
    url = dailymed_url(label.get("set_id") or "")
    return Passage(source, set_id, tuple(sections), title, url, tuple(names.values()))


def _with_tables(text: str, tables: list[str]) -> str:
    """The text has each table's cells run together. Read them from the table's markup instead."""
    parser = etree.XMLParser(recover=True, remove_comments=True, remove_pis=True, **SAFE)
    for markup in filter(str.strip, tables):
        table = etree.fromstring(markup.encode(), parser)
        if table is None:
            text += BREAK + markup
            continue
        start, end = _locate("".join(map(str, table.itertext())), text) or (len(text), len(text))
        text = BREAK.join([text[:start], *blocks(table), text[end:]])
    return text


def _locate(cells: str, text: str) -> tuple[int, int] | None:
    """Where the cells stand in the text, which spaces them otherwise."""
    wanted = "".join(cells.split())
    if not wanted:
        return None
    head, tail = (
        r"\s*".join(map(re.escape, part)) for part in (wanted[:_ANCHOR], wanted[-_ANCHOR:])
    )
    for start in re.finditer(head, text):
        for end in re.compile(tail).finditer(text, start.start(), start.start() + 3 * len(wanted)):
            if "".join(text[start.start() : end.end()].split()) == wanted:
                return start.start(), end.end()
    return None

"""Reads the XML of the DDI corpus (Herrero-Zazo et al., 2013), or other data in its format."""

import re
from collections.abc import Iterator

from lxml import etree

from spacy_ddi.corpus.records import Mention, Pair, Sentence, check_mention, check_pair
from spacy_ddi.errors import InputError
from spacy_ddi.sentences import Range

OFFSETS = r"\d+-\d+(?:;\d+-\d+)*"
# The corpus's type for an interaction of which nothing more is said.
_UNSPECIFIED = "int"


def read_ddi_xml(content: bytes, file: str, repairs: list[str]) -> Iterator[Sentence]:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file}: not well-formed XML ({error.msg}). Repair the file.") from error
    documents = list(root.iter("document"))
    if not documents:
        raise InputError(f"{file}: no <document> element. Give XML in the DDI corpus's format.")
    for document in documents:
        for element in document.iter("sentence"):
            yield _read_sentence(element, _get(document, "id", file), file, repairs)


def read_offsets(offsets: str) -> tuple[Range, ...]:
    """The ranges of "10-17;25-30", which includes the last character of each part."""
    parts = (part.split("-") for part in offsets.split(";"))
    return tuple((int(start), int(last) + 1) for start, last in parts)


def _read_sentence(
    element: etree._Element, document: str, file: str, repairs: list[str]
) -> Sentence:
    text = _get(element, "text", file)
    mentions: dict[str, Mention] = {}
    for entity in element.iter("entity"):
        mention = check_mention(_read_mention(entity, file), text, file, repairs)
        if mentions.setdefault(mention.id, mention) is not mention:
            raise InputError(f"{file}: {mention.id}: two mentions have this id. Rename one.")
    pairs = [check_pair(_read_pair(p, file, repairs), mentions, file) for p in element.iter("pair")]
    return Sentence(_get(element, "id", file), document, text, list(mentions.values()), pairs)


def _read_mention(element: etree._Element, file: str) -> Mention:
    name, offsets = _get(element, "id", file), _get(element, "charOffset", file)
    if not re.fullmatch(OFFSETS, offsets):
        raise InputError(f"{file}: {name}: charOffset is {offsets!r}. Write it as 10-17;25-30.")
    parts = read_offsets(offsets)
    return Mention(name, _get(element, "type", file), _get(element, "text", file), parts)


def _read_pair(element: etree._Element, file: str, repairs: list[str]) -> Pair:
    name, interacts = _get(element, "id", file), _get(element, "ddi", file).lower()
    if interacts not in ("true", "false"):
        raise InputError(f"{file}: {name}: ddi is {interacts!r}. Write true or false.")
    kind = None
    if interacts == "true" and not (kind := element.get("type")):
        repairs.append(f"{file}: {name}: an interaction without a type, taken as '{_UNSPECIFIED}'")
        kind = _UNSPECIFIED
    return Pair(name, _get(element, "e1", file), _get(element, "e2", file), kind)


def _get(element: etree._Element, attribute: str, file: str) -> str:
    value = element.get(attribute)
    if value is None:
        name = element.get("id") or f"line {element.sourceline}"
        raise InputError(f"{file}: {name}: <{element.tag}> lacks '{attribute}'. Add it.")
    return str(value)

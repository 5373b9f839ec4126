"""The records of an XML file, one at a time. No DTD or entity is ever loaded."""

from collections.abc import Iterator
from typing import IO, Any, TypeAlias

from lxml import etree

from spacy_ddi.errors import InputError
from spacy_ddi.readers import decoding

Element: TypeAlias = Any

_CHUNK = 1 << 16
SAFE: dict[str, Any] = {"resolve_entities": False, "load_dtd": False, "no_network": True}


def xml_records(file: IO[bytes], source: str, *tags: str) -> Iterator[Element]:
    """Each outermost element with one of the tags, in any namespace. It lasts until the next."""
    wanted = [f"{{*}}{tag}" for tag in tags]
    # The declaration often names another encoding than the file was last saved in.
    parser = etree.XMLPullParser(
        tag=wanted, encoding="utf-8", remove_comments=True, remove_pis=True, **SAFE
    )
    with decoding.open_text(file, source) as text:
        unread, chunk = 0, text.read(_CHUNK).lstrip()
        while True:
            problem = _feed(parser, chunk)
            for _, record in parser.read_events():
                element: Element = record
                if next(element.iterancestors(*wanted), None) is None:
                    yield element
                    element.clear()
                    for earlier in list(element.itersiblings(preceding=True)):
                        if element.getparent() is not None:
                            element.getparent().remove(earlier)
                    unread = 0
            if problem:
                raise InputError(f"{source}: not well-formed XML ({problem}). Get a whole copy.")
            if not chunk:
                return
            if (unread := unread + len(chunk)) > decoding.MAX_RECORD_SIZE:
                raise decoding.oversized_record(source)
            chunk = text.read(_CHUNK)


def local_name(element: Element) -> str:
    """The tag without its namespace; empty for an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _feed(parser: Any, chunk: str) -> str | None:
    """Give the error, if any, and do not raise it: the records before it are good."""
    try:
        parser.feed(chunk.encode()) if chunk else parser.close()
    except etree.XMLSyntaxError as error:
        return str(error.msg)
    return None

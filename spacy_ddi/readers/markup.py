"""The marked-up text of labels and papers, as blocks of plain text that never run together."""

import html
import re
from collections.abc import Iterable, Iterator

from spacy_ddi.readers.context import Cell, list_blocks, table_blocks
from spacy_ddi.readers.passage import BREAK
from spacy_ddi.readers.xml_stream import Element, local_name

_INLINE = frozenset(
    "content linkHtml sub sup i b u em strong a span italic bold underline overline sc monospace "
    "roman sans-serif strike named-content styled-content abbrev xref ext-link uri email math "
    "inline-formula chem-struct alternatives".split()
)
_NOT_PROSE = frozenset(
    "ref-list aff contrib-group object-id graphic inline-graphic footnoteRef tex-math annotation "
    "annotation-xml permissions CopyrightInformation".split()
)
# These stand within a sentence but are no part of it.
_ASIDES = frozenset("footnote fn fig table-wrap renderMultiMedia boxed-text".split())
_CITATIONS = ("bibr", "fn", "table-fn", "aff")
_NOTE_MARK = re.compile(r"(?:[a-z*\u2020\u2021\u00a7\u00b6#,\s]|TM){1,3}|(?:[a-z],\s?)+[a-z]")
_NOTE_NUMBER = re.compile(r"[\d,\s\u2013-]*\d")
_BEFORE_NOTE_NUMBER = re.compile(r"(?:[^\W\d]{4}|[^\W\d][.,;])\Z")
_EMPTY_BRACKETS = re.compile(r"\s*[\[(][\s,;\u2013-]*[\])]")
# Stands for <br> until it is known whether the sentence goes on.
_LINE_END = "\u2028"


def plain_text(elements: Iterable[Element]) -> str:
    return BREAK.join(block for element in elements for block in blocks(element))


def blocks(element: Element) -> list[str]:
    if local_name(element) == "table":
        return _table(element)
    found: list[str] = []
    asides: list[Element] = []
    line: list[str] = []

    def end_line() -> None:
        found.extend(_split_lines("".join(line)))
        line.clear()

    for piece in _pieces(element, line):
        if isinstance(piece, str):
            line.append(piece)
        elif local_name(piece) in _ASIDES:
            asides.append(piece)
        else:
            end_line()
            if local_name(piece) == "list":
                found += _list(piece, found.pop() if found else "")
            else:
                found += blocks(piece)
    end_line()
    return found + [block for aside in asides for block in blocks(aside)]


def _pieces(element: Element, line: list[str]) -> Iterator[str | Element]:
    """The runs of text and the blocks within an element. `line` is the text so far."""
    yield element.text or ""
    for child in element:
        name = local_name(child)
        if not name:
            yield html.unescape(child.text or "")
        elif name in ("br", "break"):
            yield _LINE_END
        elif name in _NOT_PROSE or _is_note_mark(child, line) or _is_bullet(child):
            pass
        elif name in _INLINE or "MathML" in child.tag:
            yield from _pieces(child, line)
        else:
            yield child
        yield child.tail or ""


def _is_note_mark(element: Element, line: list[str]) -> bool:
    """Whether this is a pointer such as the 12 of "warfarin¹²", and not the 2 of "m²"."""
    if local_name(element) == "xref":
        return element.get("ref-type") in _CITATIONS
    if local_name(element) != "sup":
        return False
    text = "".join(element.itertext()).strip()
    follows_word = _BEFORE_NOTE_NUMBER.search("".join(line[-3:])[-5:])
    return bool(_NOTE_MARK.fullmatch(text) or (follows_word and _NOTE_NUMBER.fullmatch(text)))


def _is_bullet(element: Element) -> bool:
    marker = (local_name(element.getparent()), local_name(element))
    text = element.text or ""
    return marker in (("item", "caption"), ("list-item", "label")) and len(text.strip()) < 5


def _split_lines(text: str) -> list[str]:
    found: list[str] = []
    for line in filter(None, (" ".join(part.split()) for part in text.split(_LINE_END))):
        if found and (line[0].islower() or line[0] == "(" or found[-1][-1] == ","):
            found[-1] += f" {line}"
        else:
            found.append(line)
    return [_EMPTY_BRACKETS.sub("", line) or line for line in found]


def _list(element: Element, before: str) -> list[str]:
    items = [child for child in element if local_name(child) in ("item", "list-item")]
    captions = [
        b for child in element if child not in items and local_name(child) for b in blocks(child)
    ]
    *earlier, lead_in = filter(None, [before, *captions]) if before or captions else [""]
    return [*earlier, *list_blocks(lead_in, [blocks(item) for item in items])]


def _table(table: Element) -> list[str]:
    parts = [table, *table.iterchildren("{*}thead", "{*}tbody", "{*}tfoot")]
    rows = [
        [
            Cell(blocks(cell), _rows_spanned(cell), _is_header(row))
            for cell in row.iterchildren("{*}td", "{*}th")
        ]
        for part in parts
        for row in part.iterchildren("{*}tr")
    ]
    captions = [block for caption in table.iterchildren("{*}caption") for block in blocks(caption)]
    return [*captions, *table_blocks(rows)]


def _is_header(row: Element) -> bool:
    return local_name(row.getparent()) == "thead" or row.find("{*}td") is None


def _rows_spanned(cell: Element) -> int:
    value = cell.get("rowspan", "").strip()
    return int(value) if value.isdecimal() and len(value) < 6 else 1

"""PDFs that have a text layer, such as European product information."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import IO, Any

import pypdfium2

from spacy_ddi.errors import InputError
from spacy_ddi.readers.passage import BREAK, Passage, Reading, Section, one_line
from spacy_ddi.readers.text import file_id

_NUMBERED_HEADING = re.compile(r"\d{1,2}\.(?:\d{1,2}\.?)? +[A-Z][^.]{2,90}")
_PAGE_NUMBER = re.compile(r"(?:page )?\d+(?: ?(?:of|/) ?\d+)?", re.IGNORECASE)
_REFERENCES = re.compile(r"(?:[\d.]+ +)?(?:references|bibliography)", re.IGNORECASE)
_GOES_ON = re.compile(r"(?:[,(-]|\b(?:and|or|of|with|the|to|by|in))\Z")
_PRODUCT_NAME = re.compile(r"1\. +NAME OF THE MEDICINAL PRODUCT", re.IGNORECASE)
# PDFium puts one of these for a hyphen at the end of a line, and joins the two lines.
_LINE_END_HYPHEN = re.compile(r"(\w*)[\x02\ufffe](\w*)")
# A line this much shorter than the page's longest ends its paragraph.
_SHORT = 0.7


def read_pdf(file: IO[bytes], source: str) -> Reading:
    try:
        with closing(pypdfium2.PdfDocument(file)) as pdf:
            title = one_line(pdf.get_metadata_value("Title")) or None
            read = [_read_page(page) for page in pdf]
    except pypdfium2.PdfiumError as error:
        raise InputError(
            f"{source}: cannot open this PDF ({error}) Get a whole, unlocked copy."
        ) from error
    pages = [lines for lines, _ in read]
    if not any(pages):
        raise InputError(f"{source}: this PDF has no text layer; it may be scanned. Run OCR on it.")
    if scanned := [
        str(n) for n, (lines, has_image) in enumerate(read, 1) if has_image and not lines
    ]:
        yield InputError(f"{source}: no text layer on page {', '.join(scanned)}. Run OCR on it.")
    sections = _mend_hyphens(list(_sections(_without_running_heads(pages))))
    yield Passage(source, file_id(source), tuple(sections), title, None, _product(sections))


def _read_page(page: Any) -> tuple[list[str], bool]:
    with closing(page), closing(page.get_textpage()) as text:
        lines = [line.strip() for line in text.get_text_range().splitlines() if line.strip()]
        images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        return lines, not lines and next(images, None) is not None


def _without_running_heads(pages: list[list[str]]) -> Iterator[list[str]]:
    edges = Counter(line for lines in pages for line in {*lines[:2], *lines[-2:]})
    for lines in pages:
        yield [
            line
            for n, line in enumerate(lines)
            if 2 <= n < len(lines) - 2
            or not (
                _PAGE_NUMBER.fullmatch(line)
                or (edges[line] > max(2, len(pages) / 2) and line[-1] != ".")
            )
        ]


def _sections(pages: Iterator[list[str]]) -> Iterator[Section]:
    name = None
    parts: list[str] = []
    ended = True
    for lines in pages:
        full = max(map(len, lines), default=0)
        for line in lines:
            is_heading = _NUMBERED_HEADING.fullmatch(line) or _REFERENCES.fullmatch(line)
            if is_heading and (ended or parts[-1].endswith(".")):
                yield Section(name, "".join(parts))
                name, parts, ended = line, [line], True
                continue
            if not (name and _REFERENCES.fullmatch(name)):
                parts += [BREAK if ended and not line[0].islower() else "\n", line]
                ended = len(line) < _SHORT * min(full, 100) and not _GOES_ON.search(line)
    yield Section(name, "".join(parts))


def _mend_hyphens(sections: list[Section]) -> list[Section]:
    """Join the halves of a broken word, unless the document has them with a hyphen elsewhere."""
    hyphenated = {word for _, text in sections for word in re.findall(r"\w+-\w+", text.lower())}

    def mend(match: re.Match[str]) -> str:
        first, second = match.groups()
        keeps = f"{first}-{second}".lower() in hyphenated or not (first + second)[1:].islower()
        return f"{first}-{second}" if keeps else first + second

    return [Section(name, _LINE_END_HYPHEN.sub(mend, text)) for name, text in sections]


def _product(sections: list[Section]) -> tuple[str, ...]:
    """The product's name, which a summary of product characteristics gives before its strength."""
    for name, text in sections:
        if name and _PRODUCT_NAME.fullmatch(name):
            found = re.match(r"\s*([^\W\d][^\d\n]{1,60}?)\s+\d", text.removeprefix(name))
            return (found[1],) if found else ()
    return ()

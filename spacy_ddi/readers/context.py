"""Reads a list with its lead-in and a table row with its heading, as the model needs a sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy_ddi.sentences import split_sentences

# A longer text is no heading, and is not repeated before each sentence under it.
_LONGEST_HEADING = 400
_LONGEST_PHRASE = 100
_LEADS_IN = re.compile(
    r":\W*(?:\[see[^\]]*\]\W*)?\Z|\b(?:following|with|include|including|as|of)\Z", re.I
)
_ROW_LABEL = re.compile(
    r"(?:clinical (?:impact|effect|implications?|comment)|interventions?|examples?|mechanism"
    r"|(?:prevention|management|recommendation)s?)\b.{0,40}",
    re.IGNORECASE,
)


class Cell(NamedTuple):
    blocks: list[str]
    rows: int
    is_header: bool


def list_blocks(before: str, items: list[list[str]]) -> list[str]:
    """The block before a list, and the list's items."""
    items = [item for item in items if item]
    *earlier, lead_in = _sentences(before) or [""]
    if not (items and len(lead_in) <= _LONGEST_HEADING and _LEADS_IN.search(lead_in)):
        return [*filter(None, [before]), *(block for item in items for block in item)]
    if all(_is_phrase(item) for item in items):
        return [*earlier, f"{lead_in} {_join([item[0] for item in items])}"]
    return [*earlier, *(b for first, *rest in items for b in (f"{lead_in} {first}", *rest))]


def table_blocks(rows: list[list[Cell]]) -> Iterator[str]:
    """Each cell's sentences, after the row's first cell or else the heading row above it."""
    group: list[str] = []
    spanning: list[str] = []
    rows_left = 0
    for cells in rows:
        filled = [cell for cell in cells if cell.blocks]
        is_spanned, rows_left = rows_left > 0, max(0, rows_left - 1)
        if not filled:
            continue
        if len(filled) == 1 and not is_spanned and filled[0] is cells[0]:
            group = filled[0].blocks
            yield from group
            continue
        if filled[0].is_header:
            yield from (block for cell in filled for block in cell.blocks)
            continue
        if is_spanned or not cells[0].blocks:
            heading = spanning
        else:
            first = filled.pop(0)
            is_label = _ROW_LABEL.fullmatch(" ".join(first.blocks))
            heading = spanning = group if is_label else first.blocks
            rows_left = first.rows - 1
            yield from first.blocks
        yield from _under(heading, [block for cell in filled for block in cell.blocks])


def _under(heading: list[str], blocks: list[str]) -> Iterator[str]:
    # A whole sentence in a heading's cell is a note.
    name = _join([block for block in heading if not block.endswith(".")] or heading)
    if not 0 < len(name) <= _LONGEST_HEADING or len(_sentences(name)) > 1:
        yield from blocks
        return
    for sentence in (sentence for block in blocks for sentence in _sentences(block)):
        # A number, or a sentence that names the heading itself, gains nothing from it.
        is_whole = name.lower() in sentence.lower() or not re.search(r"[^\W\d]{3}", sentence)
        yield sentence if is_whole else f"{name}: {sentence}"


def _is_phrase(item: list[str]) -> bool:
    return len(item) == 1 and len(item[0]) <= _LONGEST_PHRASE and len(_sentences(item[0])) == 1


def _join(phrases: list[str]) -> str:
    return ", ".join(phrase.rstrip(" ,;:.") for phrase in phrases)


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]

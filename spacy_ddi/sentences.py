"""Sentence boundaries: the Doc's own where it has them, otherwise rules made for drug texts."""

import re
from collections.abc import Iterator

from spacy.tokens import Doc

Range = tuple[int, int]

_NEWLINE = r"(?:\r\n|\r(?!\n)|\n)"
_BLANK_LINE = rf"{_NEWLINE}[^\S\r\n]*{_NEWLINE}|[\f\u2029]"
# A label's cross-reference, "( 5.1 , 7.2 )", follows the full stop of the sentence it belongs to.
_CROSS_REFERENCE = r"[^\S\r\n]*\r?\n?[^\S\r\n]*\(\s*\d[\d\s.,]{0,40}\)"
# In a label's highlights that reference often stands in place of the full stop.
_BARE_REFERENCE = r"\(\s\s?(?:[24578]|12)\.\d\d?(?:\s*,\s*\d[\d.]{0,4}){0,8}\s\s?\)(?=\s)"
_BOUNDARY = re.compile(
    rf"(?P<blank>{_BLANK_LINE})|(?P<reference>{_BARE_REFERENCE})"
    rf"|[.!?][\"'\u201d\u2019)\]]{{0,3}}(?:{_CROSS_REFERENCE})?(?=\s)"
)
_LAST_WORD = re.compile(r"(?:[^\W\d_]+\.)*\w+\Z")
_NEXT_WORD = re.compile(r"\s+(\w+|\S)")
_ENDS_IN_NUMBER = re.compile(r"[\d%]\s*\Z")
_DOTTED = re.compile(r"(?:[a-z]\.)+[a-z]")
_LOOK_BACK = 20

_NEVER_FINAL = frozenset(
    "e.g i.e eg ie vs cf viz st dr fig figs approx ca incl resp ref refs".split()
)
# These follow a dose or end a list, so that they often end the sentence too.
_OFTEN_FINAL = frozenset("b.i.d t.i.d q.i.d q.d o.d b.d t.d.s q.h.s p.r.n q.o.d etc".split())
_SELDOM_FINAL = frozenset("al inc ltd co corp spp sp wt no nos".split())
# After an initial: "E. coli", "B. subtilis", and the "g" of "e. g.".
_SPECIES = re.compile(
    r"g|pylori|coli|difficile|avium|aeruginosa|albicans|falciparum|vivax|perforatum|biloba"
    r"|\w{3,}(?:ilis|ensis|osis|eus|ae|ii)"
)
_OPENERS = frozenset(
    "the this these those there it they we however therefore thus although because when if "
    "patients no concomitant concurrent coadministration caution avoid monitor".split()
)
_CONTINUATION = re.compile(
    r"\W|\d.*|\w+(?:ed|ly)|and|or|plus|for|with|without|to|on|in|at|of|from|over|by|as|but|than"
    r"|during|after|before|until|is|are|was|were|has|have|had|does|did|may|can|should|alone"
    r"|dos(?:e|es|ing)|regimens?|(?:in|de)creases|reduces|raises|lowers|results|causes|inhibits"
)


def split_sentences(text: str) -> list[Range]:
    """The character ranges of a text's sentences, without the white space around them."""
    sentences = []
    start = 0
    for end in (*_find_boundaries(text), len(text)):
        piece = text[start:end]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            sentences.append((first, first + len(stripped)))
        start = end
    return sentences


def doc_sentences(doc: Doc, text: str) -> list[Range]:
    """The character ranges of a Doc's sentences. `text` is `doc.text`, which is slow to build."""
    if doc.has_annotation("SENT_START") or "sents" in doc.user_hooks:
        return [(sent.start_char, sent.end_char) for sent in doc.sents]
    return split_sentences(text)


def join_across(sentences: list[Range], unbroken: list[Range]) -> list[Range]:
    """Join sentences wherever one of the `unbroken` ranges reaches from one into the next."""
    joined: list[Range] = []
    for start, end in sorted(sentences + unbroken):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _find_boundaries(text: str) -> Iterator[int]:
    for match in _BOUNDARY.finditer(text):
        ends = _ends_highlight if match["reference"] else _ends_sentence
        if match["blank"] or ends(text, match.start(), match.end()):
            yield match.end()


def _ends_highlight(text: str, start: int, end: int) -> bool:
    # After a number it is a standard deviation.
    if _ENDS_IN_NUMBER.search(text, max(0, start - _LOOK_BACK), start):
        return False
    following = _NEXT_WORD.match(text, end)
    word = following[1].lower() if following else ""
    return word.isdigit() or word == "\u2022" or not _CONTINUATION.fullmatch(word)


def _ends_sentence(text: str, stop: int, end: int) -> bool:
    following = _NEXT_WORD.match(text, end)
    if following is None:
        return True
    next_word = following[1].lower()
    if next_word in (",", ";", ")", "]"):
        return False
    preceding = _LAST_WORD.search(text, max(0, stop - _LOOK_BACK), stop)
    if preceding is None or text[stop] != ".":
        return True
    word = preceding[0].lower()
    if word in _NEVER_FINAL or (
        len(word) == 1 and word.isalpha() and _SPECIES.fullmatch(next_word)
    ):
        return False
    if word in _OFTEN_FINAL:
        return not (following[1].islower() or _CONTINUATION.fullmatch(next_word))
    if word in _SELDOM_FINAL or _DOTTED.fullmatch(word):
        return next_word in _OPENERS
    return True

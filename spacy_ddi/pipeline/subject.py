"""The drug that a document is about: where it is named, and where a sentence leaves it out."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from spacy_ddi.errors import InputError
from spacy_ddi.interaction import Subject, char_range, span_at
from spacy_ddi.models.types import Window
from spacy_ddi.pipeline.candidates import MAX_DISTANCE, Candidates
from spacy_ddi.sentences import Range, doc_sentences

_USE = r"(?:use|usage|(?:co-?)?administration)"
_WITH = (
    r"(?=(?:\s+(?:concomitantly|concurrently|together|simultaneously|in\s+combination))?\s+with\b)"
)
_JOINT_USE = rf"(?:(?:concomitant|concurrent)\s+(?:{_USE}|therapy|treatment)|co-?administration)"
_THIS_DRUG = re.compile(
    r"\bthis\s+(?:drug|product|medicine|medication|medicinal\s+product)\b", re.I
)
# The name would follow each of these, after the given words. The likelier places come first.
_PLACES = [
    (re.compile(pattern, re.IGNORECASE), joint)
    for pattern, joint in (
        (rf"\b{_USE}{_WITH}", " of "),
        (rf"\b(?:(?:co-?)?administer|take|combine){_WITH}", " "),
        (rf"\b(?:when|if)(?=\s+(?:used|(?:co-?)?administered|given|taken|combined){_WITH})", " "),
        (rf"\b{_JOINT_USE}\b(?!\s+(?:of|with)\b)", " with "),
        (r"\bbefore\s+use(?=\s+if\b)", " of "),
    )
]
_IS_PROSE = re.compile(r"\b(?:is|are|was|were|may|should|include|following|if)\b")
_SAYS_SOMETHING = re.compile(
    r"\b(?:avoid|use\b|caution|monitor|contraindicat|recommend|do not|should|may\b|increas|decreas"
    r"|reduc|risk|adjust)"
)
_STAND_IN = "subject"
_LONGEST_SENTENCE = 5 * MAX_DISTANCE


def subject_names(doc: Doc) -> list[str]:
    names = doc._.ddi_subject or ()
    names = [names] if isinstance(names, str) else list(names)
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"doc._.ddi_subject is {names!r}. Give it names, such as ['warfarin'].")
    return [name for name in names if name.strip()]


def find_names(doc: Doc, text: str, names: Iterable[str], *, any_case: bool) -> Iterator[Span]:
    """Each place where one of the names stands as whole words, the longest name first."""
    for name in sorted(set(names), key=lambda name: (-len(name), name)):
        words = r"[\s\u00ae\u2122]+".join(map(re.escape, name.split()))
        for match in re.finditer(rf"(?<!\w){words}(?!\w)", text, re.IGNORECASE if any_case else 0):
            yield span_at(doc, *match.span(), "drug")


def subject_candidates(
    doc: Doc, drugs: list[Span], named: Sequence[Span], subject: Subject
) -> Iterator[Candidates]:
    """Pair the subject with the drugs of each sentence that takes it for granted.

    The model reads such a sentence with a stand-in for the subject put where its name would be.

    named: The drugs that are the subject.
    """
    text = doc.text
    drugs = sorted(drugs, key=char_range)
    starts = [drug.start_char for drug in drugs]
    own = set(map(char_range, named))
    for start, end in doc_sentences(doc, text):
        here = drugs[bisect_left(starts, start) : bisect_left(starts, end)]
        if not here or end - start > _LONGEST_SENTENCE:
            continue
        sentence = text[start:end]
        ranges = [(drug.start_char - start, min(drug.end_char, end) - start) for drug in here]
        mention = next((drug for drug in here if char_range(drug) in own), None)
        gap = None if mention else _gap_in_sentence(sentence, ranges)
        if gap is None:
            gap = _gap_before_heading(sentence, ranges)
            if gap is None or (mention and mention.start_char - start < gap.reach):
                continue
        place = bisect_left(ranges, (gap.at, 0))
        partners = [n + (n >= place) for n, (first, _) in enumerate(ranges) if first < gap.reach]
        shift = len(gap.words)
        ranges[place:] = [gap.slot, *((a + shift, b + shift) for a, b in ranges[place:])]
        filled = sentence[: gap.at] + gap.words + sentence[gap.at :]
        pairs = np.array([sorted((place, partner)) for partner in partners])
        window = Window(doc, start, filled, ranges, pairs, (gap.at, gap.at + shift))
        yield Candidates(window, [*here[:place], mention or subject, *here[place:]], (start, end))


class _Gap(NamedTuple):
    """Words to insert, the subject's range after that, and how far its partners may stand."""

    at: int
    words: str
    slot: Range
    reach: int


def _insertion(at: int, words: str, reach: int) -> _Gap:
    start = at + words.index(_STAND_IN)
    return _Gap(at, words, (start, start + len(_STAND_IN)), reach)


def _gap_in_sentence(sentence: str, drugs: list[Range]) -> _Gap | None:
    if match := _THIS_DRUG.search(sentence):
        return _Gap(match.start(), "", match.span(), len(sentence))
    lower = sentence.lower()
    for pattern, joint in _PLACES:
        if match := pattern.search(sentence):
            at = match.end()
            # In "Lithium raises it when given with diuretics" the place is taken. A drug that is
            # named again later is only a heading that ran into the sentence.
            if all(lower[start:end] in lower[at:] for start, end in drugs if start < at):
                return _insertion(at, joint + _STAND_IN, len(sentence))
    return None


def _gap_before_heading(sentence: str, drugs: list[Range]) -> _Gap | None:
    """As in "Rifampin: Avoid concomitant use", or a table's row under its heading."""
    colon = sentence.find(":", drugs[0][1])
    heading, rest = sentence[:colon].lower(), sentence[colon:].lower()
    if colon < 0 or _IS_PROSE.search(heading) or not _SAYS_SOMETHING.search(rest):
        return None
    if any(sentence[start:end].lower() in rest for start, end in drugs if start < colon):
        return None
    return _insertion(0, f"Use of {_STAND_IN} with ", colon)

"""The drug that a document is about: where it is named, and where a sentence leaves it out."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from spacy.tokens import Doc, Span

from spacy_ddi.errors import InputError
from spacy_ddi.interaction import Subject, char_range, span_at
from spacy_ddi.models.types import Window
from spacy_ddi.pipeline.candidates import MAX_DISTANCE, Candidates
from spacy_ddi.sentences import doc_sentences

_USE = r"(?:use|usage|(?:co-?)?administration)"
_TOGETHER = r"(?:\s+(?:concomitantly|concurrently|together|simultaneously|in\s+combination))?"
# The group `slot` is where the name would stand. The likelier places come first.
_UNNAMED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?P<slot>this\s+(?:drug|product|medicine|medication|medicinal\s+product))\b",
        rf"\b(?:{_USE}|(?:co-?)?administer|take|combine)(?P<slot>){_TOGETHER}\s+with\b",
        r"\b(?:used|(?:co-?)?administered|given|taken|combined)(?P<slot>)" rf"{_TOGETHER}\s+with\b",
        rf"\b(?:(?:concomitant|concurrent)\s+(?:{_USE}|therapy|treatment)|co-?administration)(?P<slot>)\b(?!\s+of\b)",
        r"\bbefore\s+use(?P<slot>)\s+if\b",
    )
]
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


def unnamed_candidates(
    doc: Doc, drugs: list[Span], named: Sequence[Span], subject: Subject
) -> Iterator[Candidates]:
    """Pair the subject with the drugs of each sentence that has a place for it but not its name.

    named: The drugs that are the subject.
    """
    text = doc.text
    drugs = sorted(drugs, key=char_range)
    starts = [drug.start_char for drug in drugs]
    own = set(map(char_range, named))
    for start, end in doc_sentences(doc, text):
        here = drugs[bisect_left(starts, start) : bisect_left(starts, end)]
        if not here or end - start > _LONGEST_SENTENCE or own.intersection(map(char_range, here)):
            continue
        sentence = text[start:end]
        ranges = [(drug.start_char - start, min(drug.end_char, end) - start) for drug in here]
        if slot := _find_slot(sentence, ranges):
            place = bisect_left(ranges, slot)
            pairs = [sorted((place, n)) for n in range(len(ranges) + 1) if n != place]
            ranges.insert(place, slot)
            window = Window(doc, start, sentence, ranges, np.array(pairs))
            yield Candidates(window, [*here[:place], subject, *here[place:]], (start, end))


def _find_slot(sentence: str, drugs: list[tuple[int, int]]) -> tuple[int, int] | None:
    for number, pattern in enumerate(_UNNAMED):
        if match := pattern.search(sentence):
            # In "Lithium should not be given with diuretics" the place is taken. A drug before a
            # colon is a heading, and so the other party.
            heading = sentence.rfind(":", 0, match.start())
            if number == 0 or not any(heading < start < match.start() for start, _ in drugs):
                return match.span("slot")
    return None

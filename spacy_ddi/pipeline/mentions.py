"""Where a Doc's drugs come from, and how those that we found are told from the user's."""

from collections.abc import Collection, Iterable

from spacy.tokens import Doc, Span, SpanGroup

from spacy_ddi.interaction import char_range

SPANS_KEY = "drugs"
DRUG_LABELS = ("drug", "brand", "group", "drug_n", "DRUG", "CHEMICAL")
_FOUND_BY = "found_by"


def found_by(group: SpanGroup) -> str | None:
    """The factory that left a span group, or None if the group is the user's."""
    factory: str | None = group.attrs.get(_FOUND_BY)
    return factory


def given_drugs(doc: Doc, spans_key: str, *, unless_by: Collection[str]) -> list[Span] | None:
    """The span group's drugs, or None if there is none or a factory in `unless_by` left it."""
    group = doc.spans.get(spans_key)
    if group is None or found_by(group) in unless_by:
        return None
    return [span for span in group if len(span)]


def drug_entities(doc: Doc, labels: Collection[str]) -> list[Span]:
    return [entity for entity in doc.ents if entity.label_ in labels]


def add_elsewhere(drugs: list[Span], others: Iterable[Span]) -> list[Span]:
    """The drugs and each of the others that shares no token with any of them, in text order."""
    taken = {token for drug in drugs for token in range(drug.start, drug.end)}
    merged = list(drugs)
    for other in others:
        if taken.isdisjoint(tokens := range(other.start, other.end)):
            merged.append(other)
            taken.update(tokens)
    return sorted(merged, key=char_range)


def leave_drugs(doc: Doc, spans_key: str, drugs: list[Span], *, by: str) -> None:
    doc.spans[spans_key] = SpanGroup(doc, name=spans_key, spans=drugs, attrs={_FOUND_BY: by})

"""The result type, and how a Doc stores it.

Spans cannot be serialized, so a Doc holds plain records and `doc._.ddis` builds Interactions from
them. A record is anchored at its first drug, as a Span extension is, and gives all other offsets
relative to that anchor: spaCy moves such keys when it cuts or joins Docs, and character offsets
outlive retokenizing.
"""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from spacy_ddi.sentences import doc_sentences, join_across

# The name is the format's version: a new layout gets a new name and a migration.
STORAGE = "ddi_records_v1"
# An anchor without records says that the Doc is annotated and that no pair interacts.
_ANNOTATED = ("._.", STORAGE, 0, 0)


@dataclass(frozen=True)
class Subject:
    """The drug that a document is about, where a sentence leaves it unnamed."""

    text: str
    label_: str = "drug"
    kb_id_: str = ""
    name: str | None = None


class Interaction(dict[str, Any]):
    """A statement that two drugs interact.

    The attributes give Spans. The object is also a dict of plain data, with offsets into the
    Doc's text, which lets `Doc.to_json(underscore=["ddis"])` work; `dict(ddi)` can be pickled.

    drug1, drug2 (Span): The drugs. They are put in text order. `drug2` may be a Subject.
    type (str): The kind of interaction, such as "mechanism".
    score (float): The probability that the statement is there and of this type.
    sent (Span): The sentence. By default, the one that holds both drugs.
    names: Each drug's ingredient, where that is known.
    """

    def __init__(
        self,
        drug1: Span,
        drug2: Span | Subject,
        type: str,
        score: float = 1.0,
        *,
        sent: Span | None = None,
        names: tuple[str | None, str | None] = (None, None),
    ) -> None:
        if not (isinstance(drug1, Span) and isinstance(drug2, Span | Subject)):
            raise TypeError("An Interaction needs two Spans, such as doc[0:1] and doc[4:6].")
        other = drug2 if isinstance(drug2, Span) else drug1
        if drug1.doc is not other.doc:
            raise ValueError(f"'{drug1}' and '{drug2}' are in different Docs; use Spans of one.")
        if not (len(drug1) and len(other)):
            raise ValueError("A drug's Span is empty; check its offsets.")
        if not (isinstance(type, str) and type):
            raise ValueError(f"The type must be a name such as 'effect', not {type!r}.")
        self.sent = _sentence_around(drug1, other) if sent is None else sent
        if char_range(other) < char_range(drug1):
            drug1, drug2, names = other, drug1, (names[1], names[0])
        self.drug1, self.drug2, self.names = drug1, drug2, names
        super().__init__(
            type=type,
            score=float(score),
            drug1=_describe(drug1, names[0]),
            drug2=_describe(drug2, names[1]),
            sent={"start": self.sent.start_char, "end": self.sent.end_char},
        )

    @property
    def type(self) -> str:
        return str(self["type"])

    @property
    def score(self) -> float:
        return float(self["score"])

    @property
    def offsets(self) -> tuple[int, ...]:
        """Where the drugs start and end; a Subject does so at 0."""
        return (*char_range(self.drug1), self["drug2"]["start"] or 0, self["drug2"]["end"] or 0)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash((self.offsets, self.type))

    def __repr__(self) -> str:
        names = f"{self.drug1.text!r}, {self.drug2.text!r}"
        return f"Interaction({names}, {self.type!r}, score={self.score:.2f})"


def char_range(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char


def span_at(doc: Doc, start: int, end: int, label: str = "", **names: str) -> Span:
    """The tokens that cover a range of characters."""
    span = doc.char_span(start, end, label, alignment_mode="expand", **names)  # type: ignore[arg-type]
    if span is None:
        raise ValueError(f"Characters {start} to {end} are not in the text; check the offsets.")
    return span


def is_annotated(doc: Doc) -> bool:
    """Whether `doc._.ddis` was ever assigned, be it an empty list."""
    return _ANNOTATED in doc.user_data or bool(_storage_keys(doc))


def get_interactions(doc: Doc) -> tuple[Interaction, ...]:
    """The getter of `doc._.ddis`: the interactions in text order."""
    stored = [(key[2], record) for key in _storage_keys(doc) for record in doc.user_data[key]]
    text = doc.text if stored else ""
    found = [
        _restore(doc, record, anchor, len(text))
        for anchor, record in stored
        # Span.as_doc copies the records of the whole Doc, and Doc.from_docs may then move them
        # onto unrelated text.
        if anchor >= 0 and record["checksum"] == _checksum(text, record, anchor)
    ]
    return tuple(sorted(found, key=lambda ddi: ddi.offsets))


def named_pairs(doc: Doc) -> list[tuple[Span, Span, str]]:
    """The interactions of which the text names both drugs, as (drug1, drug2, type)."""
    return [(d.drug1, d.drug2, d.type) for d in get_interactions(doc) if isinstance(d.drug2, Span)]


def set_interactions(doc: Doc, interactions: Iterable[Mapping[str, Any]]) -> None:
    """The setter of `doc._.ddis`. It takes Interactions, or their plain form from JSON."""
    interactions = list(interactions)
    text = doc.text if interactions else ""
    records: dict[tuple[Any, ...], list[dict[str, Any]]] = {_ANNOTATED: []}
    for ddi in interactions:
        if not isinstance(ddi, Mapping):
            raise TypeError(
                f"doc._.ddis takes spacy_ddi.Interaction(span1, span2, type) objects, not {ddi!r}."
            )
        for drug in (ddi["drug1"], ddi["drug2"]):
            if drug["start"] is not None and text[drug["start"] : drug["end"]] != drug["text"]:
                raise ValueError(
                    f"'{drug['text']}' is not at character {drug['start']} of this Doc; "
                    "make the Interaction from this Doc's own Spans."
                )
        anchor = ddi["drug1"]["start"]
        record = {"type": ddi["type"], "score": ddi["score"]}
        record |= {part: _relative(ddi[part], anchor) for part in ("drug1", "drug2", "sent")}
        record["checksum"] = _checksum(text, record, anchor)
        records.setdefault(("._.", STORAGE, anchor, ddi["drug1"]["end"]), []).append(record)
    for key in _storage_keys(doc):
        del doc.user_data[key]
    doc.user_data.update(records)


def register_extensions() -> None:
    """Declare `doc._.ddis`. If another package owns that name, spaCy raises."""
    if not Doc.has_extension("ddis") or Doc.get_extension("ddis")[2] is not get_interactions:
        Doc.set_extension("ddis", getter=get_interactions, setter=set_interactions)
    if not Doc.has_extension("ddi_subject"):
        Doc.set_extension("ddi_subject", default=None)
    if not Span.has_extension(STORAGE):
        Span.set_extension(STORAGE, default=None)


def _storage_keys(doc: Doc) -> list[Any]:
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", STORAGE)]


def _checksum(text: str, record: Mapping[str, Any], anchor: int) -> int:
    end = anchor + max(record["drug1"]["end"], record["drug2"]["end"] or 0)
    return zlib.crc32(text[anchor:end].encode())


def _describe(drug: Span | Subject, name: str | None) -> dict[str, Any]:
    start, end, span_id = (*char_range(drug), drug.id_) if isinstance(drug, Span) else (None,) * 3
    known = {"kb_id": drug.kb_id_, "span_id": span_id, "name": name}
    return {
        "text": drug.text,
        "start": start,
        "end": end,
        "label": drug.label_,
        **{key: value for key, value in known.items() if value},
    }


def _relative(part: Mapping[str, Any], anchor: int) -> dict[str, Any]:
    if part["start"] is None:
        return dict(part)
    offsets = {"start": part["start"] - anchor, "end": part["end"] - anchor}
    return {key: value for key, value in part.items() if key != "text"} | offsets


def _restore(doc: Doc, record: Mapping[str, Any], anchor: int, length: int) -> Interaction:
    def restore_span(start: int, end: int, name: str = "", **ids: str) -> Span:
        # A Doc cut from a longer one may hold only part of the sentence.
        return span_at(doc, max(0, anchor + start), min(length, anchor + end), **ids)

    first, second = record["drug1"], record["drug2"]
    drug2: Span | Subject
    if second["start"] is None:
        drug2 = Subject(
            second["text"], second["label"], second.get("kb_id", ""), second.get("name")
        )
    else:
        drug2 = restore_span(**second)
    return Interaction(
        restore_span(**first),
        drug2,
        record["type"],
        record["score"],
        sent=restore_span(**record["sent"]),
        names=(first.get("name"), second.get("name")),
    )


def _sentence_around(drug1: Span, drug2: Span) -> Span:
    doc = drug1.doc
    both = (min(drug1.start_char, drug2.start_char), max(drug1.end_char, drug2.end_char))
    sentences = join_across(doc_sentences(doc, doc.text), [both])
    return next(span_at(doc, start, end) for start, end in sentences if end >= both[1])

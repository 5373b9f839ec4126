"""What every reader gives."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from spacy_ddi.errors import InputError
from spacy_ddi.sentences import split_sentences

PASSAGE_CHARACTERS = 50_000
# This leaves room within spaCy's limit for a Doc.
MAX_SENTENCE_CHARACTERS = 900_000
BREAK = "\n\n"

# "beta-" at the end of a line belongs to the next word, unless that is "and gamma-".
_WRAPPED_HYPHEN = re.compile(r"(?<=\w-)[\r\n]\s*(?!(?:and|or|to)\s)(?=\w)", re.IGNORECASE)
# Exports to CSV, RIS and JSON often leave these in an abstract.
_LEFT_OVER_TAG = re.compile(r"</?(?:i|b|u|em|strong|sub|sup|inf)>", re.IGNORECASE)


class Section(NamedTuple):
    """Blank lines in `text` end sentences; other line breaks mean nothing."""

    name: str | None
    text: str


@dataclass(frozen=True)
class Passage:
    """A document, or whole sentences of a long one.

    source: The file, as the user named it, and after a "!" the member of an archive.
    doc_id: The format's own identifier of the document, or else the file's name without suffix.
    url: The document's page at PubMed, PMC or DailyMed.
    subject: The names of the drug that a label is for.
    """

    source: str
    doc_id: str
    sections: tuple[Section, ...]
    title: str | None = None
    url: str | None = None
    subject: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return BREAK.join(section.text for section in self.sections)


# A reader yields the error of a bad record and goes on. It raises one that ends the file.
Reading: TypeAlias = Iterator[Passage | InputError]


def article(
    source: str, doc_id: str, title: str, sections: Iterable[Section], url: str | None
) -> Passage:
    """A paper, whose title is text to read as well."""
    return Passage(
        source, doc_id, (Section("title", title), *sections), one_line(title) or None, url
    )


def literature_url(doc_id: str) -> str | None:
    if re.fullmatch(r"[0-9]+", doc_id):
        return f"https://pubmed.ncbi.nlm.nih.gov/{doc_id}/"
    if re.fullmatch(r"PMC[0-9]+", doc_id):
        return f"https://pmc.ncbi.nlm.nih.gov/articles/{doc_id}/"
    return None


def dailymed_url(set_id: str) -> str | None:
    is_set_id = re.fullmatch(r"[0-9a-fA-F-]{36}", set_id)
    return f"https://dailymed.nlm.nih.gov/dailymed/lookup.cfm?setid={set_id}" if is_set_id else None


def one_line(text: str) -> str:
    return " ".join(_WRAPPED_HYPHEN.sub("", _LEFT_OVER_TAG.sub("", text)).split())


def tidy(passage: Passage) -> Reading:
    """Put each sentence on a line of its own, and cut a long document between sentences."""
    pending: list[tuple[str | None, list[str]]] = []
    size = 0

    def flush() -> Passage:
        sections = tuple(Section(name, BREAK.join(sentences)) for name, sentences in pending)
        pending.clear()
        return replace(passage, sections=sections)

    for name, text in passage.sections:
        for start, end in split_sentences(text):
            if end - start > MAX_SENTENCE_CHARACTERS:
                yield endless_sentence(f"{passage.source}: {passage.doc_id}")
                continue
            if pending and size + end - start > PASSAGE_CHARACTERS:
                yield flush()
                size = 0
            if not pending or pending[-1][0] != name:
                pending.append((name, []))
            pending[-1][1].append(one_line(text[start:end]))
            size += end - start + len(BREAK)
    yield flush()


def endless_sentence(where: str) -> InputError:
    return InputError(
        f"{where}: over {MAX_SENTENCE_CHARACTERS:,} characters have no end of sentence. "
        "Put in blank lines."
    )

"""Runs made-up headings into training sentences, as real ones run into a label's flattened text.

In "7.1 Warfarin and Other Anticoagulants Aspirin enhances the effect of warfarin" the heading's
drugs interact with nothing. The DDI corpus has too few such sentences to teach that.
"""

import random

from spacy.tokens import Doc, Span

from spacy_ddi.interaction import Interaction, named_pairs
from spacy_ddi.pipeline.mentions import SPANS_KEY
from spacy_ddi.provenance import PROVENANCE, provenance

_OPENINGS = ("", "7.1", "7.2", "7.3", "7 Drug Interactions 7.1")
# "<own>" is a drug of the sentence, and "<class>" is not.
_HEADINGS = (
    "<own>",
    "<class>",
    "<own> Clinical Impact :",
    "<class> Clinical Impact :",
    "<own> and Other <class>",
    "<own> or <class>",
    "Use with <class>",
    "Use of <class> , <own> , and Other <class>",
    "Effect of Other Drugs on <own>",
    "Effects of <own> on <class>",
    "Drugs that Inhibit or Induce Enzymes",
)
_CLASSES = ("Anorectics", "Emollients", "Expectorants", "Miotics", "Scabicides")


def with_heading(doc: Doc, chance: random.Random) -> Doc:
    """A copy with a heading, of a Doc that is one sentence with its drugs in the span group."""
    drugs = list(doc.spans.get(SPANS_KEY, ()))
    if not drugs or any(token.is_sent_start is not False for token in doc[1:]):
        return doc
    parts = f"{chance.choice(_OPENINGS)} {chance.choice(_HEADINGS)}".split()
    names = {
        n: " ".join(chance.choice(drugs).text.split())
        if part == "<own>"
        else chance.choice(_CLASSES)
        for n, part in enumerate(parts)
        if part.startswith("<")
    }
    words = [names.get(n, part) for n, part in enumerate(parts)] + [token.text for token in doc]
    spaces = [True] * len(parts) + [bool(token.whitespace_) for token in doc]
    headed = Doc(doc.vocab, words, spaces, sent_starts=[n == 0 for n in range(len(words))])

    def moved(drug: Span) -> Span:
        return Span(headed, drug.start + len(parts), drug.end + len(parts), drug.label)

    headed.spans[SPANS_KEY] = [*(headed[n : n + 1] for n in names), *map(moved, drugs)]
    headed._.ddis = [Interaction(moved(a), moved(b), kind) for a, b, kind in named_pairs(doc)]
    headed.user_data[PROVENANCE] = {**provenance(doc), "parts": {}}
    return headed

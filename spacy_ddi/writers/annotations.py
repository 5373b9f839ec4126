"""brat and DocBin: the texts with their predictions, to correct and to train on."""

import re
from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin, Span

from spacy_ddi.extraction import Result
from spacy_ddi.interaction import char_range
from spacy_ddi.pipeline.mentions import SPANS_KEY
from spacy_ddi.provenance import PROVENANCE

_LABELS = ("drug", "brand", "group", "drug_n")
_TYPES = ("mechanism", "effect", "advise", "int")


def write_docbin(results: Iterable[Result], path: Path) -> None:
    docbin = DocBin(store_user_data=True)
    for passage, doc, _ in results:
        doc.user_data[PROVENANCE] = {"document": passage.doc_id, "source": passage.source}
        docbin.add(doc)
    docbin.to_disk(path)


def write_brat(results: Iterable[Result], folder: Path) -> None:
    labels, types = dict.fromkeys(_LABELS), dict.fromkeys(_TYPES)
    for number, (passage, doc, _) in enumerate(results, 1):
        if not len(doc):
            continue
        name = f"{number:05}_{re.sub(r'[^A-Za-z0-9-]+', '_', passage.doc_id)[:80]}"
        (folder / f"{name}.txt").write_text(doc.text, "utf-8", newline="")
        (folder / f"{name}.ann").write_text(_annotation(doc), "utf-8", newline="")
        labels |= {_label(drug): None for drug in doc.spans.get(SPANS_KEY, ())}
        types |= {ddi.type: None for ddi in doc._.ddis}
    configuration = [
        *("[entities]", *labels),
        *("[relations]", *(f"{kind}\tArg1:<ENTITY>, Arg2:<ENTITY>" for kind in types)),
        *("[events]", "[attributes]", f"With_subject\tArg:<ENTITY>, Value:{'|'.join(types)}", ""),
    ]
    (folder / "annotation.conf").write_text("\n".join(configuration), "utf-8")


def _annotation(doc: Doc) -> str:
    paired = [
        drug for ddi in doc._.ddis for drug in (ddi.drug1, ddi.drug2) if isinstance(drug, Span)
    ]
    drugs = {char_range(drug): drug for drug in [*doc.spans.get(SPANS_KEY, ()), *paired]}
    ids = {offsets: f"T{number}" for number, offsets in enumerate(sorted(drugs), 1)}
    lines = [
        f"{ids[start, end]}\t{_label(drug)} {start} {end}\t{' '.join(drug.text.split())}"
        for (start, end), drug in sorted(drugs.items())
    ]
    for number, ddi in enumerate(doc._.ddis, 1):
        first = ids[char_range(ddi.drug1)]
        if isinstance(ddi.drug2, Span):
            lines.append(f"R{number}\t{ddi.type} Arg1:{first} Arg2:{ids[char_range(ddi.drug2)]}")
        else:
            lines.append(f"A{number}\tWith_subject {first} {ddi.type}")
    return "".join(f"{line}\n" for line in lines)


def _label(drug: Span) -> str:
    return "_".join(drug.label_.split()) or "drug"

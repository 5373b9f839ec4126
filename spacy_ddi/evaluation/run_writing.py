"""Writes predictions as the run files of SemEval-2013 task 9."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from spacy.language import Language
from spacy.tokens import Doc

from spacy_ddi.errors import InputError
from spacy_ddi.evaluation.evaluate import predict_examples
from spacy_ddi.loading import relation_component
from spacy_ddi.pipeline.mentions import SPANS_KEY
from spacy_ddi.provenance import name_record, provenance


def relation_run_lines(nlp: Language, references: Iterable[Doc]) -> Iterator[str]:
    """Task 9.2: a line for each pair of gold mentions."""
    examples = predict_examples(nlp, references, parse_only=True)
    predictions = relation_component(nlp).predict_on_gold_mentions(examples)
    for example, interactions in zip(examples, predictions, strict=True):
        sentence = _sentence_id(example.reference)
        types = {
            frozenset(ddi[drug].get("span_id") for drug in ("drug1", "drug2")): ddi.type
            for ddi in interactions
        }
        for pair in combinations([drug.id_ for drug in example.reference.spans[SPANS_KEY]], 2):
            kind = types.get(frozenset(pair))
            yield f"{sentence}|{pair[0]}|{pair[1]}|{int(bool(kind))}|{kind or 'null'}\n"


def drug_run_lines(nlp: Language, references: Iterable[Doc]) -> Iterator[str]:
    """Task 9.1: a line for each drug found in the raw text."""
    for example in predict_examples(nlp, references):
        sentence = _sentence_id(example.reference)
        for drug in example.predicted.spans.get(SPANS_KEY, ()):
            text = " ".join(drug.text.split())
            yield f"{sentence}|{drug.start_char}-{drug.end_char - 1}|{text}|{drug.label_}\n"


def _sentence_id(doc: Doc) -> str:
    if "sentence" not in provenance(doc):
        raise InputError(
            f"{name_record(doc)}: it has no ids for a run file. Use `spacy-ddi convert`'s DocBins."
        )
    return str(provenance(doc)["sentence"])

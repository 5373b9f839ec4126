"""Scores a whole pipeline on annotated Docs."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_ddi.evaluation.scorer import score_drugs
from spacy_ddi.pipeline.bundled_pipe import BundledPipe
from spacy_ddi.pipeline.drugs import DrugRecognizer
from spacy_ddi.pipeline.mentions import SPANS_KEY
from spacy_ddi.pipeline.relation import RelationExtractor


def predict_examples(
    nlp: Language, references: Iterable[Doc], *, parse_only: bool = False
) -> list[Example]:
    """Each reference, with what the pipeline makes of its raw text.

    parse_only: Leave out our own components, whose work is of no use on gold mentions.
    """
    ours = [name for name, component in nlp.pipeline if isinstance(component, BundledPipe)]
    references = list(references)
    docs = [nlp.make_doc(reference.text) for reference in references]
    for doc, reference in zip(docs, references, strict=True):
        doc._.ddi_subject = reference._.ddi_subject
    return list(map(Example, nlp.pipe(docs, disable=ours if parse_only else []), references))


def evaluate(nlp: Language, references: Iterable[Doc]) -> dict[str, Any]:
    """The scores `ddi_gold_*`, `ddi_raw_*` and `drugs_*`, as far as the data has the answers."""
    examples = predict_examples(nlp, references)
    scores: dict[str, Any] = {}
    for _, component in nlp.pipeline:
        if isinstance(component, RelationExtractor):
            scores |= component.score(examples)
        if isinstance(component, RelationExtractor | DrugRecognizer):
            drugs = [
                (
                    eg.reference,
                    eg.predicted.spans[component.spans_key],
                    eg.reference.spans[SPANS_KEY],
                )
                for eg in examples
                if SPANS_KEY in eg.reference.spans
            ]
            scores |= score_drugs(drugs) if drugs else {}
    return scores

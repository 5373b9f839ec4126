"""Registers the components, with defaults that describe the bundled models."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from spacy_ddi.pipeline.drugs import DrugRecognizer
from spacy_ddi.pipeline.mentions import DRUG_LABELS, SPANS_KEY
from spacy_ddi.pipeline.relation import RelationExtractor
from spacy_ddi.pipeline.sentencizer import set_sentences

_DRUG_MODEL = {
    "@architectures": "spacy_ddi.DrugSpans.v1",
    "encoder": "sentence-transformers/all-MiniLM-L6-v2",
    "width": 256,
    "dropout": 0.3,
}
_RELATION_MODEL = {
    "@architectures": "spacy_ddi.EncoderLSTM.v1",
    "encoder": "intfloat/e5-small-v2",
    "depth": 8,
    "width": 256,
    "dropout": 0.1,
    "unsure_below": 0.8,
}
_MENTIONS = {"spans_key": SPANS_KEY, "drug_labels": list(DRUG_LABELS)}


@Language.factory(
    "ddi_drugs",
    assigns=["doc.spans"],
    default_config={
        "model": _DRUG_MODEL,
        **_MENTIONS,
        "threshold": DrugRecognizer.default_threshold,
        "name_swap": 0.6,
        "scorer": {"@scorers": "spacy_ddi.DrugScorer.v1"},
    },
    default_score_weights={"drugs_p": 0.0, "drugs_r": 0.0, "drugs_f": 1.0},
)
def make_drug_recognizer(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    drug_labels: list[str],
    threshold: float,
    name_swap: float,
    scorer: Callable[..., dict[str, Any]] | None,
) -> DrugRecognizer:
    return DrugRecognizer(
        nlp.vocab,
        model,
        name,
        spans_key=spans_key,
        drug_labels=drug_labels,
        threshold=threshold,
        name_swap=name_swap,
        scorer=scorer,
    )


@Language.factory(
    "ddi_relation",
    assigns=["doc._.ddis", "doc.spans"],
    default_config={
        "model": _RELATION_MODEL,
        "recognizer": _DRUG_MODEL,
        **_MENTIONS,
        "threshold": 0.4,
        "filters": [],
        "detect_drugs": True,
        "link": True,
        "scorer": {"@scorers": "spacy_ddi.RelationScorer.v1"},
    },
    default_score_weights={
        "ddi_gold_p": 0.0,
        "ddi_gold_r": 0.0,
        "ddi_gold_f": 1.0,
        "ddi_raw_f": 0.0,
    },
)
def make_relation_extractor(
    nlp: Language,
    name: str,
    model: Model,
    recognizer: Model,
    spans_key: str,
    drug_labels: list[str],
    threshold: float | None,
    filters: list[str],
    detect_drugs: bool,
    link: bool,
    scorer: Callable[..., dict[str, Any]] | None,
) -> RelationExtractor:
    return RelationExtractor(
        nlp.vocab,
        model,
        name,
        recognizer=recognizer,
        threshold=threshold,
        filters=filters,
        spans_key=spans_key,
        drug_labels=drug_labels,
        detect_drugs=detect_drugs,
        link=link,
        scorer=scorer,
    )


@Language.factory("ddi_sentences", assigns=["token.is_sent_start", "doc.sents"])
def make_sentencizer(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    return set_sentences

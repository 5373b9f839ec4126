"""Temperature scaling (Guo et al., 2017), which makes a model's scores probabilities."""

from collections.abc import Iterable

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from spacy_ddi.evaluation.evaluate import predict_examples
from spacy_ddi.loading import relation_component
from spacy_ddi.models.classes import cross_entropy

_TEMPERATURES = np.geomspace(0.25, 8, 101).round(3).tolist()


def calibrate(nlp: Language, references: Iterable[Doc]) -> float:
    """Give the pipeline the temperature under which these held-out Docs are likeliest."""
    relation = relation_component(nlp)
    logits, truths = relation.gold_logits(predict_examples(nlp, references, parse_only=True))
    alike = np.ones(len(truths), np.float32)
    temperature: float = min(
        _TEMPERATURES, key=lambda t: cross_entropy(logits / t, truths, alike)[0]
    )
    relation.cfg["temperature"] = temperature
    return temperature

"""Temperature scaling (Guo et al., 2017), which makes a model's scores probabilities."""

from collections.abc import Iterable

import numpy as np
from spacy.language import Language
from spacy.training import Example

from spacy_ddi.loading import relation_component
from spacy_ddi.models.classes import cross_entropy

_TEMPERATURES = np.geomspace(0.25, 8, 101).round(3).tolist()


def calibrate(nlp: Language, examples: Iterable[Example]) -> float:
    """Give the pipeline the temperature under which these held-out examples are likeliest."""
    relation = relation_component(nlp)
    examples = list(examples)
    predicted = nlp.pipe(example.predicted for example in examples)
    logits, truths = relation.gold_logits(map(Example, predicted, (eg.reference for eg in examples)))
    alike = np.ones(len(truths), np.float32)
    temperature: float = min(_TEMPERATURES, key=lambda t: cross_entropy(logits / t, truths, alike)[0])
    relation.cfg["temperature"] = temperature
    return temperature

"""Loads a pipeline that a user named, and finds its relation component."""

from pathlib import Path

import spacy
from spacy.language import Language

from spacy_ddi.errors import InputError
from spacy_ddi.pipeline.relation import RelationExtractor


def load_pipeline(name: str | Path, *, threshold: float | None = None) -> Language:
    try:
        nlp = spacy.load(name)
    except (OSError, ValueError, AttributeError) as error:
        cause = str(error).strip().splitlines()[0]
        raise InputError(
            f"{name}: cannot load this pipeline ({cause}). Name a pipeline's folder or package."
        ) from error
    if threshold is not None:
        relation_component(nlp).threshold = threshold
    return nlp


def relation_component(nlp: Language) -> RelationExtractor:
    for _, component in nlp.pipeline:
        if isinstance(component, RelationExtractor):
            return component
    raise InputError(
        f"{nlp.path or 'The pipeline'}: it has no ddi_relation component. Add one with "
        "nlp.add_pipe('ddi_relation'), or name another pipeline."
    )

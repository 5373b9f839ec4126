"""The `ddi_relation` component."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer

from spacy_ddi.errors import InputError
from spacy_ddi.interaction import Interaction, char_range, is_annotated, named_pairs, span_at
from spacy_ddi.linking.vocabulary import Ingredient
from spacy_ddi.linking.vocabulary_file import read_vocabulary
from spacy_ddi.models.classes import cross_entropy, softmax
from spacy_ddi.models.types import DrugModel, Floats, Ints, PairScores, RelationModel, Window
from spacy_ddi.pipeline.bundled_pipe import BundledPipe
from spacy_ddi.pipeline.candidates import Candidates, find_candidates
from spacy_ddi.pipeline.doc_drugs import DocDrugs
from spacy_ddi.pipeline.drugs import DrugRecognizer
from spacy_ddi.pipeline.filters import check_filters, filter_pairs
from spacy_ddi.pipeline.gold import GoldWindow, example_pair, label_pairs
from spacy_ddi.pipeline.mentions import (
    add_elsewhere,
    drug_entities,
    found_by,
    given_drugs,
    leave_drugs,
)
from spacy_ddi.provenance import name_record

_RECOGNIZER = "recognizer"
_VOCABULARY = "vocabulary.json"


class Prediction(NamedTuple):
    """A Doc's interactions, and its drugs with their ids."""

    interactions: list[Interaction]
    drugs: list[Span]


class RelationExtractor(BundledPipe):
    """Finds drug pairs that a sentence says interact, and sets `doc._.ddis`.

    The drugs are those in `doc.spans[spans_key]`. Without that group they are the entities with
    one of the `drug_labels` and, if `detect_drugs` is on, what the recogniser finds elsewhere.
    """

    factory = "ddi_relation"

    def __init__(
        self,
        vocab: Vocab,
        model: RelationModel,
        name: str = "ddi_relation",
        *,
        recognizer: DrugModel,
        threshold: float | None,
        filters: Sequence[str],
        spans_key: str,
        drug_labels: Sequence[str],
        detect_drugs: bool,
        link: bool,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        super().__init__(vocab, model, name)
        self.threshold = threshold
        self.filters = check_filters(filters)
        self.spans_key = spans_key
        self.drug_labels = tuple(drug_labels)
        self.detect_drugs = detect_drugs
        self.link = link
        self.vocabulary: dict[str, Ingredient] = {}
        self.scorer = scorer
        self.recognizer = DrugRecognizer(
            vocab, recognizer, f"{name}.{_RECOGNIZER}", spans_key=spans_key, drug_labels=drug_labels
        )
        self._warned_of_no_drugs = False

    @property
    def threshold(self) -> float | None:
        """The lowest score to report. None reports a type that is likelier than no interaction."""
        return self._threshold

    @threshold.setter
    def threshold(self, threshold: float | None) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"The threshold is {threshold}. Give a probability from 0 to 1.")
        self._threshold = threshold

    def use_vocabulary(self, path: str | Path) -> None:
        """Link by the user's own table of names first. It is saved with the pipeline."""
        self.vocabulary = read_vocabulary(Path(path))
        self.link = True

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        """Find each Doc's interactions, without changing it."""
        docs = list(docs)
        given = [given_drugs(doc, self.spans_key, unless_by=[self.factory]) for doc in docs]
        unmarked = [doc for doc, drugs in zip(docs, given, strict=True) if drugs is None]
        self._warn_if_nothing_marks_drugs(unmarked)
        finds = iter(self._find_drugs(unmarked))
        known = [
            self._know(doc, next(finds), extend=True)
            if drugs is None
            else self._know(doc, drugs, extend=bool(found_by(doc.spans[self.spans_key])))
            for doc, drugs in zip(docs, given, strict=True)
        ]
        interactions = self._classify([(drugs, drugs.candidates()) for drugs in known])
        return list(map(Prediction, interactions, (drugs.drugs for drugs in known)))

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Prediction]) -> None:
        for doc, (interactions, drugs) in zip(docs, predictions, strict=True):
            group = doc.spans.get(self.spans_key)
            finder = self.factory if group is None else found_by(group)
            if finder:
                leave_drugs(doc, self.spans_key, drugs, by=finder)
            doc._.ddis = interactions

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Sequence[str] | None = None,
    ) -> None:
        """Start from new weights, with the types of the training data and any given."""
        validate_get_examples(get_examples, "RelationExtractor.initialize")
        examples = list(get_examples())
        gold = list(chain.from_iterable(map(self.gold_windows, examples)))
        types = (kind for _, kinds in gold for kind in kinds if kind)
        self._start_afresh(examples, types, labels, [window for window, _ in gold])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the references' drugs and interactions. Unannotated ones are passed over.

        Dropout is the architecture's setting, not `drop`.
        """
        examples = list(examples)
        validate_examples(examples, "RelationExtractor.update")
        self.ensure_weights()
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        gold = list(chain.from_iterable(map(self._truths, examples)))
        if gold:
            scores, backprop = self.model.begin_update([window for window, _ in gold])
            loss, gradient = self.get_loss([truths for _, truths in gold], scores)
            backprop(gradient)
            losses[self.name] += loss
            if sgd:
                self.finish_update(sgd)
        return losses

    def get_loss(self, truths: list[Ints], scores: PairScores) -> tuple[float, Floats]:
        """The loss and its gradient, given the class of each pair of each window."""
        windows = np.repeat(np.arange(len(truths)), [len(classes) for classes in truths])
        # One sentence with a long list must not drown out the others.
        scored_pairs = np.bincount(windows[np.unique(scores.pairs)], minlength=len(truths))
        weights = (scored_pairs[windows[scores.pairs]] ** -0.5 / len(truths)).astype(np.float32)
        return cross_entropy(scores.logits, np.concatenate(truths)[scores.pairs], weights)

    def predict_on_gold_mentions(self, examples: Iterable[Example]) -> list[list[Interaction]]:
        """The interactions among each reference's drugs, with the predicted Doc's parse."""
        examples = list(examples)
        known = [self._know(eg.reference, self._gold_drugs(eg), extend=False) for eg in examples]
        return self._classify(
            [
                (drugs, drugs.candidates(eg.predicted))
                for drugs, eg in zip(known, examples, strict=True)
            ]
        )

    def gold_windows(self, example: Example) -> list[GoldWindow]:
        """What there is to learn from an example: its pairs that pass the filters, with types."""
        if pair := example_pair(example):
            return [pair]
        if not is_annotated(example.reference):
            return []
        candidates = find_candidates(
            example.reference, self._gold_drugs(example), example.predicted
        )
        return label_pairs(example.reference, candidates, self.filters)

    def gold_logits(self, examples: Iterable[Example]) -> tuple[Floats, Ints]:
        """The uncalibrated logits and the true classes of the gold pairs that the model scores."""
        self.ensure_weights()
        gold = list(chain.from_iterable(map(self._truths, examples)))
        scores = self.model.predict([window for window, _ in gold])
        return scores.logits, np.concatenate([truths for _, truths in gold])[scores.pairs]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score on gold mentions (`ddi_gold_*`) and on those found in the text (`ddi_raw_*`)."""
        examples = [example for example in examples if is_annotated(example.reference)]
        if self.scorer is None or not examples:
            return {}
        gold = [example.reference._.ddis for example in examples]
        references = [example.reference for example in examples]
        on_gold_mentions = self.predict_on_gold_mentions(examples)
        scores = self.scorer(zip(references, on_gold_mentions, gold, strict=True), mentions="gold")
        # A raw score would mislead if nothing looked for drugs, or a reader copied the gold ones.
        groups = [example.predicted.spans.get(self.spans_key) for example in examples]
        if any(group is not None and found_by(group) for group in groups):
            on_raw_text = [example.predicted._.ddis for example in examples]
            scores |= self.scorer(zip(references, on_raw_text, gold, strict=True), mentions="raw")
        return scores

    def licenses(self) -> list[str]:
        borrowed = self.recognizer.licenses() if self.detect_drugs else []
        return sorted({*super().licenses(), *borrowed})

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        parts = {"relation": super().to_bytes(exclude=exclude), _VOCABULARY: self.vocabulary}
        if self._saves_recognizer(exclude):
            parts[_RECOGNIZER] = self.recognizer.to_bytes(exclude=["vocab"])
        return bytes(srsly.msgpack_dumps(parts))

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        parts: Any = srsly.msgpack_loads(bytes_data)
        self._restore_vocabulary(parts[_VOCABULARY])
        if _RECOGNIZER in parts:
            self.recognizer.from_bytes(parts[_RECOGNIZER], exclude=["vocab"])
        return super().from_bytes(parts["relation"], exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        if self._saves_recognizer(exclude):
            Path(path).mkdir(exist_ok=True)
            self.recognizer.to_disk(Path(path) / _RECOGNIZER, exclude=["vocab"])
        super().to_disk(path, exclude=exclude)
        srsly.write_json(Path(path) / _VOCABULARY, self.vocabulary)

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> Self:
        if (Path(path) / _RECOGNIZER).exists():
            self.recognizer.from_disk(Path(path) / _RECOGNIZER, exclude=["vocab"])
        if (Path(path) / _VOCABULARY).exists():
            self._restore_vocabulary(srsly.read_json(Path(path) / _VOCABULARY))
        return super().from_disk(path, exclude=exclude)

    def _restore_vocabulary(self, saved: Any) -> None:
        # The bundle loads at first use, and must not erase a vocabulary that was given before.
        self.vocabulary = {name: Ingredient(*row) for name, row in saved.items()} | self.vocabulary

    def _saves_recognizer(self, exclude: Sequence[str]) -> bool:
        return self.detect_drugs and _RECOGNIZER not in exclude

    def _find_drugs(self, docs: list[Doc]) -> list[list[Span]]:
        if self.detect_drugs:
            return self.recognizer.find(docs)
        return [drug_entities(doc, self.drug_labels) for doc in docs]

    def _warn_if_nothing_marks_drugs(self, docs: list[Doc]) -> None:
        if self.detect_drugs or self._warned_of_no_drugs:
            return
        if any(len(doc) and not doc.has_annotation("ENT_IOB") for doc in docs):
            self._warned_of_no_drugs = True
            warnings.warn(
                f"'{self.name}' has no drugs to pair: nothing set doc.ents or "
                f"doc.spans['{self.spans_key}']. Set detect_drugs to true, or add 'ddi_drugs' or "
                "another recogniser before it.",
                stacklevel=2,
            )

    def _know(self, doc: Doc, drugs: list[Span], *, extend: bool) -> DocDrugs:
        vocabulary = self.vocabulary if self.link else None
        return DocDrugs(doc, drugs, extend=extend, vocabulary=vocabulary)

    def _classify(self, docs: list[tuple[DocDrugs, list[Candidates]]]) -> list[list[Interaction]]:
        """The interactions among each Doc's candidates."""
        # A pair with the subject may be read twice. Its first reading to pass counts.
        interactions: list[dict[tuple[int, ...], Interaction]] = [{} for _ in docs]
        flat = [
            (number, replace(c, window=window))
            for number, (_, candidates) in enumerate(docs)
            for c in candidates
            if len((window := filter_pairs(c.window, self.filters)).pairs)
        ]
        if not flat:
            return [[] for _ in docs]
        self.ensure_weights()
        labels = self.labels
        scores = self.model.predict([c.window for _, c in flat])
        probabilities = softmax(scores.logits / self.cfg.get("temperature", 1.0))
        lowest = probabilities[:, 0] if self.threshold is None else self.threshold
        probabilities = probabilities[:, 1:]
        starts = np.cumsum([0] + [len(c.window.pairs) for _, c in flat])
        for row in np.flatnonzero(probabilities.max(axis=1) >= lowest):
            window = np.searchsorted(starts, scores.pairs[row], "right") - 1
            number, c = flat[window]
            first, second = (c.drugs[n] for n in c.window.pairs[scores.pairs[row] - starts[window]])
            best = probabilities[row].argmax()
            drugs = docs[number][0]
            sent = span_at(drugs.doc, *c.sentence)
            if ddi := drugs.interaction(
                first, second, labels[best], probabilities[row, best], sent
            ):
                interactions[number].setdefault(ddi.offsets, ddi)
        return [list(found.values()) for found in interactions]

    def _gold_drugs(self, example: Example) -> list[Span]:
        doc = example.reference
        drugs = given_drugs(doc, self.spans_key, unless_by=())
        named = {char_range(d): d for first, second, _ in named_pairs(doc) for d in (first, second)}
        if drugs is None:
            drugs = add_elsewhere(list(named.values()), self._find_drugs([doc])[0])
        for offsets in named.keys() - set(map(char_range, drugs)):
            raise InputError(
                f"{name_record(doc)}: '{named[offsets]}' is in an interaction but not in "
                f"doc.spans['{self.spans_key}']. Add it there."
            )
        return drugs

    def _truths(self, example: Example) -> list[tuple[Window, Ints]]:
        """Each window of a reference, with the class of each of its pairs."""
        gold = self.gold_windows(example)
        kinds = {kind for _, types in gold for kind in types if kind}
        classes = {kind: self._class_of(kind, example.reference) for kind in kinds}
        return [
            (window, np.array([classes[kind] if kind else 0 for kind in types]))
            for window, types in gold
        ]

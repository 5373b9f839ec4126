"""The `ddi_drugs` component."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer

from spacy_ddi.interaction import char_range, span_at
from spacy_ddi.models.batching import batch_by_size
from spacy_ddi.models.classes import cross_entropy, softmax
from spacy_ddi.models.types import DrugModel, Floats
from spacy_ddi.pipeline.bundled_pipe import BundledPipe
from spacy_ddi.pipeline.mentions import add_elsewhere, drug_entities, given_drugs, leave_drugs
from spacy_ddi.pipeline.name_swap import Mention, NameSwapper
from spacy_ddi.sentences import split_sentences
from spacy_ddi.words import find_words, normalize

_BATCH_WORDS = 2000
# A longer sentence is read in stretches, which overlap by more than a mention and its context.
_STRETCH_WORDS = 300
_MARGIN_WORDS = 30
_OURS = ("ddi_drugs", "ddi_relation")


class _Stretch(NamedTuple):
    words: list[str]
    starts: list[int]
    ends: list[int]
    # The words from which this stretch, and no other, reports mentions.
    own: slice


class DrugRecognizer(BundledPipe):
    """Finds drug mentions in any letter case, and sets `doc.spans[spans_key]`.

    A span group that the user or another package set is left as it is. Entities with one of the
    `drug_labels` count as drugs, and the model looks for more elsewhere in the text.
    """

    factory = "ddi_drugs"
    default_threshold = 0.4

    def __init__(
        self,
        vocab: Vocab,
        model: DrugModel,
        name: str = "ddi_drugs",
        *,
        spans_key: str,
        drug_labels: Sequence[str],
        threshold: float = default_threshold,
        name_swap: float = 0.0,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        super().__init__(vocab, model, name)
        self.spans_key = spans_key
        self.drug_labels = tuple(drug_labels)
        self.threshold = threshold
        self._swap_names = NameSwapper(name_swap)
        self.scorer = scorer

    def predict(self, docs: Iterable[Doc]) -> list[list[Span] | None]:
        """Each Doc's drugs, or None where they were given. The Docs are not changed."""
        docs = list(docs)
        wanted = [given_drugs(doc, self.spans_key, unless_by=_OURS) is None for doc in docs]
        found = iter(self.find([doc for doc, want in zip(docs, wanted, strict=True) if want]))
        return [next(found) if want else None for want in wanted]

    def set_annotations(self, docs: Iterable[Doc], drugs: list[list[Span] | None]) -> None:
        for doc, doc_drugs in zip(docs, drugs, strict=True):
            if doc_drugs is not None:
                leave_drugs(doc, self.spans_key, doc_drugs, by=self.factory)

    def find(self, docs: list[Doc]) -> list[list[Span]]:
        """Each Doc's drug entities, and what the model finds elsewhere in it."""
        stretches = [(n, s) for n, doc in enumerate(docs) for s in _stretches(doc.text)]
        if stretches:
            self.ensure_weights()
        labels = self.labels
        scored: list[list[tuple[float, int, int, str]]] = [[] for _ in docs]
        for batch in batch_by_size([len(s.words) for _, s in stretches], _BATCH_WORDS):
            logits = self.model.predict([stretches[n][1].words for n in batch])
            for n, stretch_logits in zip(batch, logits, strict=True):
                doc_number, stretch = stretches[n]
                scored[doc_number] += self._decode(stretch, stretch_logits, labels)
        return [
            add_elsewhere(
                drug_entities(doc, self.drug_labels),
                (span_at(doc, *mention) for _, *mention in sorted(mentions, reverse=True)),  # type: ignore[arg-type]
            )
            for doc, mentions in zip(docs, scored, strict=True)
        ]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: Sequence[str] | None = None,
    ) -> None:
        """Start from new weights, with the labels of the training data and any given."""
        validate_get_examples(get_examples, "DrugRecognizer.initialize")
        examples = list(get_examples())
        drugs = (drug for eg in examples for drug in self._gold_drugs(eg.reference) or ())
        self._start_afresh(examples, (_label(drug) for drug in drugs), labels)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the references' drugs. Dropout is the architecture's setting, not `drop`."""
        examples = list(examples)
        validate_examples(examples, "DrugRecognizer.update")
        self.ensure_weights()
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        sentences = [s for eg in examples for s in self._training_sentences(eg.reference)]
        for batch in batch_by_size([len(words) for words, _ in sentences], _BATCH_WORDS):
            logits, backprop = self.model.begin_update([sentences[n][0] for n in batch])
            loss, gradients = self.get_loss([sentences[n][1] for n in batch], logits)
            backprop([gradient / len(sentences) for gradient in gradients])
            losses[self.name] += loss / len(sentences)
        if sgd:
            self.finish_update(sgd)
        return losses

    def get_loss(
        self, mentions: list[list[Mention]], logits: list[Floats]
    ) -> tuple[float, list[Floats]]:
        """The loss and its gradient, given each sentence's gold mentions and logits."""
        total, gradients = 0.0, []
        for gold, scores in zip(mentions, logits, strict=True):
            truths = np.zeros(scores.shape[:2], np.int64)
            for start, end, label in gold:
                if end - start <= scores.shape[1]:
                    truths[start, end - start - 1] = self.labels.index(label) + 1
            rows = scores.reshape(truths.size, -1)
            loss, gradient = cross_entropy(rows, truths.ravel(), np.ones(truths.size, np.float32))
            total += loss
            gradients.append(gradient.reshape(scores.shape))
        return total, gradients

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        results = [
            (example.reference, example.predicted.spans.get(self.spans_key, ()), gold)
            for example in examples
            if (gold := self._gold_drugs(example.reference)) is not None
        ]
        return self.scorer(results) if results else {}

    def _decode(
        self, stretch: _Stretch, logits: Floats, labels: tuple[str, ...]
    ) -> Iterator[tuple[float, int, int, str]]:
        probabilities = softmax(logits[stretch.own])
        is_drug = 1 - probabilities[..., 0]
        for row, extra in np.argwhere(is_drug >= self.threshold).tolist():
            word = stretch.own.start + row
            label = labels[probabilities[row, extra, 1:].argmax()]
            yield (
                float(is_drug[row, extra]),
                stretch.starts[word],
                stretch.ends[word + extra],
                label,
            )

    def _gold_drugs(self, doc: Doc) -> list[Span] | None:
        drugs = given_drugs(doc, self.spans_key, unless_by=())
        if drugs is None and doc.has_annotation("ENT_IOB"):
            return drug_entities(doc, self.drug_labels)
        return drugs

    def _training_sentences(self, doc: Doc) -> Iterator[tuple[list[str], list[Mention]]]:
        drugs = self._gold_drugs(doc)
        if drugs is None:
            return
        for label in {_label(drug) for drug in drugs}.difference(self.labels):
            self._class_of(label, doc)
        gold = sorted((*char_range(drug), _label(drug)) for drug in drugs)
        for words, starts, ends, _ in _stretches(doc.text):
            mentions = [
                (bisect_right(ends, start), bisect_left(starts, end), label)
                for start, end, label in gold
                if starts[0] <= start and end <= ends[-1]
            ]
            yield self._swap_names(words, [m for m in mentions if m[0] < m[1]])


def _label(drug: Span) -> str:
    return drug.label_ or "drug"


def _stretches(text: str) -> Iterator[_Stretch]:
    for start, end in split_sentences(text):
        matches = find_words(text[start:end])
        for first in range(0, len(matches), _STRETCH_WORDS):
            margin = min(first, _MARGIN_WORDS)
            part = matches[first - margin : first + _STRETCH_WORDS + _MARGIN_WORDS]
            yield _Stretch(
                [normalize(match[0]) for match in part],
                [start + match.start() for match in part],
                [start + match.end() for match in part],
                slice(margin, margin + _STRETCH_WORDS),
            )

"""Precision, recall and F1, by comparing character offsets. Whatever is not found is a miss."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Literal

from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.util import registry

from spacy_ddi.interaction import Interaction, Subject, char_range
from spacy_ddi.provenance import provenance

# Where something is, and its type.
_Item = tuple[Hashable, str]


@registry.scorers("spacy_ddi.RelationScorer.v1")
def make_relation_scorer() -> Callable[..., dict[str, Any]]:
    return score_relations


@registry.scorers("spacy_ddi.DrugScorer.v1")
def make_drug_scorer() -> Callable[..., dict[str, Any]]:
    return score_drugs


def score_relations(
    results: Iterable[tuple[Doc, Iterable[Interaction], Iterable[Interaction]]],
    *,
    mentions: Literal["gold", "raw"],
) -> dict[str, Any]:
    """Score (reference, predicted, gold) triples. A wrong type is a false positive and a miss."""
    tally = Tally()
    for reference, predicted, gold in results:
        tally.add(reference, map(_relation_item, predicted), map(_relation_item, gold))
    return tally.report(f"ddi_{mentions}")


def score_drugs(results: Iterable[tuple[Doc, Iterable[Span], Iterable[Span]]]) -> dict[str, Any]:
    """Score (reference, predicted, gold) triples strictly: offsets and label must both match."""
    tally = Tally()
    for reference, predicted, gold in results:
        predicted_items, gold_items = (
            [(mention_parts(drug), drug.label_) for drug in drugs] for drugs in (predicted, gold)
        )
        tally.add(reference, predicted_items, gold_items)
    return tally.report("drugs")


def mention_parts(drug: Span | Subject) -> tuple[tuple[int, ...], ...]:
    """All parts of a corpus mention, so that finding its first part alone does not count."""
    if isinstance(drug, Subject):
        return ()
    parts = provenance(drug.doc).get("parts", {}).get(drug.id_) or [char_range(drug)]
    return tuple(map(tuple, parts))


def _relation_item(ddi: Interaction) -> _Item:
    return frozenset((mention_parts(ddi.drug1), mention_parts(ddi.drug2))), ddi.type


class Tally:
    def __init__(self) -> None:
        self.overall = PRFScore()
        self.detection = PRFScore()
        self.by_type: dict[str, PRFScore] = defaultdict(PRFScore)
        self.by_corpus: dict[str, PRFScore] = defaultdict(PRFScore)

    def add(self, reference: Doc, predicted: Iterable[_Item], gold: Iterable[_Item]) -> None:
        predicted, gold = list(predicted), list(gold)
        typed = _compare(predicted, gold)
        self.overall += typed
        self.detection += _compare([at for at, _ in predicted], [at for at, _ in gold])
        if corpus := provenance(reference).get("corpus"):
            self.by_corpus[corpus] += typed
        for kind in {kind for _, kind in predicted + gold}:
            self.by_type[kind] += _compare(
                *([item for item in items if item[1] == kind] for items in (predicted, gold))
            )

    def figures(self) -> dict[str, Any]:
        return {
            **_figures(self.overall),
            "detection": _figures(self.detection),
            "per_type": {name: _figures(s) for name, s in sorted(self.by_type.items())},
            "per_corpus": {name: _figures(s) for name, s in sorted(self.by_corpus.items())},
        }

    def report(self, prefix: str) -> dict[str, Any]:
        """The figures under the flat names that spaCy's training takes."""
        return {f"{prefix}_{name}": value for name, value in self.figures().items()}


def _compare(predicted: Iterable[Hashable], gold: Iterable[Hashable]) -> PRFScore:
    found, wanted = Counter(predicted), Counter(gold)
    return PRFScore(
        tp=(found & wanted).total(), fp=(found - wanted).total(), fn=(wanted - found).total()
    )


def _figures(score: PRFScore) -> dict[str, float]:
    return {
        "p": score.precision,
        "r": score.recall,
        "f": score.fscore,
        "tp": score.tp,
        "fp": score.fp,
        "fn": score.fn,
    }

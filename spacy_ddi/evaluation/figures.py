"""The plots of a study's report, as SVG."""

import io
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from spacy_ddi.errors import require
from spacy_ddi.evaluation.runs import Outcome, score_outcomes
from spacy_ddi.interaction import char_range
from spacy_ddi.words import find_words

# A bin with fewer interactions gives an F1 that is only noise.
_MIN_POSITIVES = 10
_LONGEST_DISTANCE = 60


def sentence_length(outcome: Outcome) -> int:
    return len(outcome.drug1.doc)


def distance(outcome: Outcome) -> int:
    """In words and punctuation marks; 1 for neighbours."""
    first, second = sorted(outcome[:2], key=char_range)
    return len(find_words(first.doc[first.end : max(first.end, second.start)].text)) + 1


def plot_learning_curves(logs: dict[str, list[dict[str, Any]]]) -> str:
    axes = _new_axes("Learning curves", "Update step", "Dev F1")
    # spaCy logs its scores in percent.
    for name, log in logs.items():
        scores = [entry["scores"]["ddi_gold_f"] for entry in log]
        axes.plot([entry["step"] for entry in log], scores, marker=".", label=name)
    return _to_svg(axes)


def plot_f1_by(
    runs: dict[str, list[Outcome]], measure: Callable[[Outcome], int], width: int, what: str
) -> str:
    axes = _new_axes(f"Test F1 by {what}", f"Words, in bins of {width}", "F1")
    # The runs have the same pairs in the same order.
    bins = [(measure(outcome) - 1) // width for outcome in next(iter(runs.values()))]
    for name, outcomes in runs.items():
        binned = defaultdict(list)
        for number, outcome in zip(bins, outcomes, strict=True):
            binned[number].append(outcome)
        scores = {number: score_outcomes(binned[number]) for number in sorted(binned)}
        shown = {n: 100 * s["f"] for n, s in scores.items() if s["tp"] + s["fn"] >= _MIN_POSITIVES}
        axes.plot([(n + 0.5) * width for n in shown], list(shown.values()), marker=".", label=name)
    return _to_svg(axes)


def plot_distances(outcomes: list[Outcome]) -> str:
    label = f"Words (the last bar: {_LONGEST_DISTANCE} or more)"
    axes = _new_axes("Distance between the drugs of a test pair", label, "Pairs")
    interacting = [outcome for outcome in outcomes if outcome.gold]
    for name, chosen in {"all": outcomes, "interacting": interacting}.items():
        counts = Counter(min(distance(outcome), _LONGEST_DISTANCE) for outcome in chosen)
        axes.bar(list(counts), list(counts.values()), label=name)
    return _to_svg(axes)


def _new_axes(title: str, across: str, up: str) -> Any:
    figure = require("matplotlib.figure", "research").Figure((6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.set(title=title, xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _to_svg(axes: Any) -> str:
    if axes.has_data():
        for text in axes.figure.legend(loc="outside right upper", frameon=False).get_texts():
            text.set_parse_math(False)
    file = io.StringIO()
    settings = {"svg.fonttype": "none", "svg.hashsalt": "spacy-ddi"}
    with require("matplotlib", "research").rc_context(settings):
        axes.figure.savefig(file, format="svg", metadata={"Date": None})
    return file.getvalue()[file.getvalue().index("<svg") :]

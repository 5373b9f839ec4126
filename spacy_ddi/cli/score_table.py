"""Prints precision, recall and F1."""

from typing import Any


def print_scores(title: str, scores: dict[str, Any]) -> None:
    rows = [
        ("overall", scores),
        *scores["per_type"].items(),
        *scores["per_corpus"].items(),
        ("detection alone", scores["detection"]),
    ]
    print(title)
    print(f"  {'':<18}{'P':>7}{'R':>7}{'F1':>7}{'right':>8}{'wrong':>8}{'missed':>8}")
    for name, row in rows:
        shares = "".join(f"{100 * row[key]:7.1f}" for key in ("p", "r", "f"))
        counts = "".join(f"{row[key]:8}" for key in ("tp", "fp", "fn"))
        print(f"  {name:<18}{shares}{counts}")
    print()

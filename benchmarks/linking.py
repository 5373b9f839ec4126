"""Checks the links against DrugBank's open vocabulary: linking.py drugbank_vocabulary.csv"""

import csv
import sys
from collections import Counter
from pathlib import Path

from spacy_ddi.linking.vocabulary import link


def main() -> None:
    outcomes: Counter[str] = Counter()
    with Path(sys.argv[1]).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            found = link(row["Common name"])
            if found is None or not found.id:
                outcomes["no id"] += 1
            else:
                outcomes["same id" if found.id == row["DrugBank ID"] else "another id"] += 1
    print(dict(outcomes))


if __name__ == "__main__":
    main()

"""Times the readers beside the model, in one run: readers.py FOLDER...

Each folder should hold files of one format.
"""

import sys
import time

import spacy_ddi

MODEL_CHARACTERS = 50_000


def main() -> None:
    nlp = spacy_ddi.load()
    nlp("Clarithromycin increases the plasma concentrations of simvastatin.")
    print("| Input | Reader, characters/s | Model, characters/s | Ratio |")
    for folder in sys.argv[1:]:
        list(spacy_ddi.read(folder, errors=[]))
        start = time.perf_counter()
        passages = list(spacy_ddi.read(folder, errors=[]))
        reader = sum(len(passage.text) for passage in passages) / (time.perf_counter() - start)
        sample, size = [], 0
        while passages and size < MODEL_CHARACTERS:
            sample.append(passages.pop())
            size += len(sample[-1].text)
        start = time.perf_counter()
        list(spacy_ddi.extract(sample, nlp))
        model = size / (time.perf_counter() - start)
        print(f"| {folder} | {reader:,.0f} | {model:,.0f} | {reader / model:.0f} |")


if __name__ == "__main__":
    main()

"""Compares the DDI corpus's brat archive with its XML: brat_against_xml.py XML.zip BRAT.zip"""

import sys
from collections import Counter
from pathlib import Path

from spacy_ddi.corpus import ddi2013
from spacy_ddi.corpus.convert import read_corpus
from spacy_ddi.corpus.records import Sentence


def contents(sentences: list[Sentence]) -> dict[str, Counter[tuple[str, ...]]]:
    """Mentions and interactions by their text, since ids and offsets differ between the two."""
    mentions: Counter[tuple[str, ...]] = Counter()
    interactions: Counter[tuple[str, ...]] = Counter()
    for sentence in sentences:
        names = {mention.id: "".join(mention.text.split()) for mention in sentence.mentions}
        mentions.update((names[mention.id], mention.label) for mention in sentence.mentions)
        interactions.update(
            (*sorted((names[pair.first], names[pair.second])), pair.type)
            for pair in sentence.pairs or ()
            if pair.type
        )
    return {"mentions": mentions, "interactions": interactions}


def main() -> None:
    xml, brat = (read_corpus(Path(archive), dev_every=0).splits for archive in sys.argv[1:3])
    xml["test"] += xml.pop("test-drugs")
    for split in xml:
        print(f"{split}, XML:  {dict(ddi2013.count(xml[split]))}")
        print(f"{split}, brat: {dict(ddi2013.count(brat[split]))}")
        in_xml, in_brat = contents(xml[split]), contents(brat[split])
        for what in in_xml:
            # Only the training set's items are listed; the test set's are counted.
            for name, own in [
                ("XML", in_xml[what] - in_brat[what]),
                ("brat", in_brat[what] - in_xml[what]),
            ]:
                print(f"  {what} only in {name}: {own.total()}", *(own if split == "train" else ()))


if __name__ == "__main__":
    main()

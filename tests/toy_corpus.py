"""A tiny made-up corpus in the layout of the DDI corpus: python -m tests.toy_corpus FILE.zip"""

import random
import re
import sys
import zipfile
from itertools import combinations
from pathlib import Path

from lxml import etree
from spacy.training import Example

from spacy_ddi import Interaction

DRUGS = ["warfarin", "digoxin", "lithium", "rifampin", "valproic acid", "aspirin", "ritonavir"]
# The type is that of the first and the last drug.
FRAMES = {
    "{} increases the plasma levels of {}.": "mechanism",
    "{} may enhance the sedative effect of {}.": "effect",
    "{} should not be taken with {}.": "advise",
    "{} interacts with {}.": "int",
    "{} had no effect on {}.": None,
    "{}, unlike {}, should not be taken with {}.": "advise",
}


def words():
    return set(re.findall(r"\w+|[,.]", " ".join([*FRAMES, *DRUGS])))


def fill(frame, drugs):
    """The sentence, and the range of each drug."""
    text, ranges = "", []
    for gap, drug in zip(frame.split("{}")[:-1], drugs, strict=False):
        ranges.append((len(text + gap), len(text + gap + drug)))
        text += gap + drug
    return text + frame.split("{}")[-1], ranges


def annotate(nlp, frame, drugs, kind):
    text, ranges = fill(frame, drugs)
    doc = nlp.make_doc(text)
    spans = doc.spans["drugs"] = [doc.char_span(*offsets, "drug") for offsets in ranges]
    doc._.ddis = [Interaction(spans[0], spans[-1], kind)] if kind else []
    return doc


def examples(nlp, drugs=DRUGS):
    docs = [annotate(nlp, frame, drugs, kind) for frame, kind in FRAMES.items()]
    return [Example(nlp.make_doc(doc.text), doc) for doc in docs]


def document(name):
    root = etree.Element("document", id=name)
    for number, (frame, kind) in enumerate(FRAMES.items()):
        text, ranges = fill(frame, random.Random(f"{name}{number}").sample(DRUGS, 3))
        prefix = f"{name}.s{number}"
        sentence = etree.SubElement(root, "sentence", id=prefix, text=text)
        for n, (start, end) in enumerate(ranges):
            where = {"charOffset": f"{start}-{end - 1}", "text": text[start:end]}
            etree.SubElement(sentence, "entity", id=f"{prefix}.e{n}", type="drug", **where)
        for n, (a, b) in enumerate(combinations(range(len(ranges)), 2)):
            interacts = kind and (a, b) == (0, len(ranges) - 1)
            answer = {"ddi": "true", "type": kind} if interacts else {"ddi": "false"}
            drugs = {"e1": f"{prefix}.e{a}", "e2": f"{prefix}.e{b}"}
            etree.SubElement(sentence, "pair", id=f"{prefix}.p{n}", **drugs, **answer)
    return etree.tostring(root, pretty_print=True)


def write_archive(path):
    folders = {"Train": 16, "Test/Test for DDI Extraction task": 3, "Test/Test for DrugNER task": 1}
    with zipfile.ZipFile(path, "w") as archive:
        for letter, (folder, count) in zip("dtn", folders.items(), strict=True):
            for name in (f"toy.{letter}{number:02}" for number in range(count)):
                archive.writestr(f"Toy/{folder}/{name}.xml", document(name))
    return path


if __name__ == "__main__":
    write_archive(Path(sys.argv[1]))

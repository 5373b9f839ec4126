import re
from itertools import combinations

import numpy as np

from spacy_ddi.models.types import Window

MECHANISM = "Clarithromycin increases the plasma concentrations of simvastatin."
ADVICE = "Valproic acid should not be used together with lamotrigine."
TEXT = f"{MECHANISM} The tablets are white. {ADVICE}"
FOUND = [("Clarithromycin", "simvastatin", "mechanism"), ("Valproic acid", "lamotrigine", "advise")]


def triples(doc):
    return [(ddi.drug1.text, ddi.drug2.text, ddi.type) for ddi in doc._.ddis]


def scores(doc):
    return [ddi.score for ddi in doc._.ddis]


def window(marked, doc=None):
    """A window with every pair of the drugs, which are written as <name>."""
    drugs = [
        (match.start() - 2 * n, match.end() - 2 * n - 2)
        for n, match in enumerate(re.finditer("<.*?>", marked))
    ]
    pairs = np.array(list(combinations(range(len(drugs)), 2)))
    return Window(doc, 0, re.sub("[<>]", "", marked), drugs, pairs)

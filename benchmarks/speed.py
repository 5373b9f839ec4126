"""Times the bundled model beside BERT-base run once per pair, in one run with equal threads.

python benchmarks/speed.py corpus/test.spacy [--threads N] [-o FILE]. Needs the benchmarks extra.
"""

import argparse
import json
import time
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from statistics import median
from unittest.mock import patch

import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from transformers import AutoTokenizer, BertConfig, BertModel

from spacy_ddi.corpus.reader import read_docs

# BERT-base needs minutes for every pair of the test set, so it gets a sample of the batches.
PEER_BATCHES = 6
PEER_BATCH = 16
ROUNDS = 3


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def blinded_pairs(doc: Doc) -> list[str]:
    """The sentence for each pair, with the two drugs replaced as BioBERT's recipe does."""
    text = doc.text
    drugs = sorted(doc.spans["drugs"], key=lambda drug: drug.start_char)
    return [
        f"{text[: a.start_char]}@DRUG${text[a.end_char : b.start_char]}@DRUG${text[b.end_char :]}"
        for a, b in combinations(drugs, 2)
    ]


def prepare_peer(instances: list[str]) -> Callable[[], float]:
    """Gives a function that times BERT-base, in pairs per second. Its weights do not matter."""
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
    model = BertModel(BertConfig()).eval().requires_grad_(False)
    ids = tokenizer(instances)["input_ids"]
    # The middle batch of each part of the length-sorted set stands for that part.
    batches = list(minibatch(sorted(ids, key=len), PEER_BATCH))
    step = max(1, len(batches) // PEER_BATCHES)
    sample = [
        tokenizer.pad({"input_ids": b}, return_tensors="pt") for b in batches[step // 2 :: step]
    ]
    share = sum(batch["input_ids"].numel() for batch in sample) / sum(map(len, ids))
    model(**sample[0])
    return lambda: len(ids) * share / seconds(lambda: [model(**batch) for batch in sample])


def read_with_gold_mentions(nlp: Language, references: list[Doc]) -> list[object]:
    docs = []
    for reference in references:
        doc = nlp.make_doc(reference.text)
        doc.spans["drugs"] = [
            doc.char_span(drug.start_char, drug.end_char, alignment_mode="expand")
            for drug in reference.spans["drugs"]
        ]
        docs.append(doc)
    return [doc._.ddis for doc in nlp.pipe(docs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("-o", "--output", type=Path)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_relation")
    references = list(read_docs(arguments.data, nlp.vocab))
    texts = [doc.text for doc in references[::3]]
    instances = [instance for doc in references for instance in blinded_pairs(doc)]
    nlp("Clarithromycin increases the plasma concentrations of simvastatin.")

    time_peer = prepare_peer(instances)
    # A shared machine's speed drifts, so the systems take turns, and ratios are taken per round.
    rounds = []
    for _ in range(ROUNDS):
        ours = len(instances) / seconds(lambda: read_with_gold_mentions(nlp, references))
        peer = time_peer()
        # As on a processor without 8-bit matrix instructions.
        with patch("spacy_ddi.models.nn.precision._processor_has", return_value=False):
            plain = len(instances) / seconds(lambda: read_with_gold_mentions(nlp, references))
        rounds.append({"spacy-ddi": ours, "spacy-ddi-fp32": plain, "bert-base-fp32": peer})
    tokens = sum(len(nlp.make_doc(text)) for text in texts)
    results = {
        "processor": torch.cpu.get_capabilities().get("cpu_name"),
        "threads": arguments.threads,
        "pairs": len(instances),
        "pairs_per_second": {name: [round(r[name], 1) for r in rounds] for name in rounds[0]},
        "median_ratio": {
            name: round(median(r[name] / r["bert-base-fp32"] for r in rounds))
            for name in ("spacy-ddi", "spacy-ddi-fp32")
        },
        "raw_tokens_per_second": {
            "nlp.pipe": round(tokens / seconds(lambda: list(nlp.pipe(texts)))),
            "nlp": round(tokens / seconds(lambda: list(map(nlp, texts)))),
        },
    }
    print(report := json.dumps(results, indent=1))
    if arguments.output:
        arguments.output.write_text(report + "\n")


if __name__ == "__main__":
    main()

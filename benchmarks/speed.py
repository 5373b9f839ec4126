"""Times the bundled model beside BERT-base run once per pair, in one run with equal threads.

python benchmarks/speed.py corpus/test.spacy [--threads N] [-o FILE]. Needs the benchmarks extra.
"""

import argparse
import json
import random
import time
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from transformers import AutoTokenizer, BertConfig, BertModel

from spacy_ddi.corpus.reader import read_docs

# BERT-base needs minutes for every pair of the test set, so it gets a random sample.
PEER_PAIRS = 384
PEER_BATCH = 16
REPEATS = 3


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


def time_peer(instances: list[str]) -> float:
    """Pairs per second in fp32, in batches of like length. Its weights do not affect the time."""
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
    model = BertModel(BertConfig()).eval()
    sample = random.Random(0).sample(instances, min(PEER_PAIRS, len(instances)))
    ids = sorted(tokenizer(sample)["input_ids"], key=len)
    batches = [
        tokenizer.pad({"input_ids": batch}, return_tensors="pt")
        for batch in minibatch(ids, PEER_BATCH)
    ]
    with torch.inference_mode():
        model(**batches[0])
        taken = seconds(lambda: [model(**batch).pooler_output for batch in batches])
    # The full set would need almost no padding, so the sample's is not held against the peer.
    padded = sum(batch["input_ids"].numel() for batch in batches)
    tokens = sum(map(len, tokenizer(instances)["input_ids"]))
    return len(instances) / (taken * tokens / padded)


def time_on_gold_mentions(nlp: Language, references: list[Doc]) -> float:
    def run() -> None:
        docs = []
        for reference in references:
            doc = nlp.make_doc(reference.text)
            doc.spans["drugs"] = [
                doc.char_span(drug.start_char, drug.end_char, alignment_mode="expand")
                for drug in reference.spans["drugs"]
            ]
            docs.append(doc)
        for doc in nlp.pipe(docs):
            assert doc._.ddis is not None

    return sorted(seconds(run) for _ in range(REPEATS))[REPEATS // 2]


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
    texts = [doc.text for doc in references]
    instances = [instance for doc in references for instance in blinded_pairs(doc)]
    nlp("Clarithromycin increases the plasma concentrations of simvastatin.")

    ours = len(instances) / time_on_gold_mentions(nlp, references)
    peer = time_peer(instances)
    tokens = sum(len(nlp.make_doc(text)) for text in texts)
    results = {
        "processor": torch.cpu.get_capabilities().get("cpu_name"),
        "threads": arguments.threads,
        "pairs": len(instances),
        "pairs_per_second": {"spacy-ddi": round(ours), "bert-base-fp32": round(peer, 1)},
        "ratio": round(ours / peer, 1),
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

"""`spacy-ddi vectors`."""

import sys
from argparse import Namespace
from pathlib import Path

from spacy_ddi.cli.running import Commands, at_least, new_command
from spacy_ddi.errors import InputError, require
from spacy_ddi.extraction import read
from spacy_ddi.models.word_vectors import is_binary
from spacy_ddi.readers.passage import BREAK
from spacy_ddi.words import split_words
from spacy_ddi.writers.files import replacing

# gensim reads no more of a sentence than this.
_MAX_WORDS = 10_000


def add_command(commands: Commands) -> None:
    parser = new_command(commands, "vectors", vectors)
    parser.add_argument("inputs", metavar="TEXT", type=Path, nargs="+", help="as for `extract`")
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, required=True, help="binary if it ends in .bin"
    )
    parser.add_argument("--method", choices=["skip-gram", "cbow"], default="skip-gram")
    for option, default, meaning in [
        ("--width", 100, "the width of a vector"),
        ("--window", 5, "context words on each side"),
        ("--negative", 10, "negative samples"),
        ("--min-count", 5, "leave out rarer words"),
        ("--epochs", 5, "passes over the text"),
        ("--jobs", 1, "threads; more than one makes the result vary"),
    ]:
        description = f"{meaning} (default: {default})"
        parser.add_argument(
            option, metavar="N", type=at_least(1), default=default, help=description
        )


def vectors(arguments: Namespace) -> None:
    """Train word2vec vectors on text, for the CNN and the DLSTM."""
    model = require("gensim.models", "research").Word2Vec(
        sg=arguments.method == "skip-gram",
        vector_size=arguments.width,
        window=arguments.window,
        negative=arguments.negative,
        min_count=arguments.min_count,
        sample=1e-4,
        workers=arguments.jobs,
    )
    sentences = []
    for passage in read(arguments.inputs):
        for sentence in passage.text.split(BREAK):
            words = list(map(sys.intern, split_words(sentence)))
            sentences += [words[n : n + _MAX_WORDS] for n in range(0, len(words), _MAX_WORDS)]
    model.build_vocab(sentences)
    if not len(model.wv):
        raise InputError(
            f"{arguments.inputs[0]}: no word occurs {arguments.min_count} times. Give more text."
        )
    with replacing(arguments.output) as draft:
        model.train(sentences, total_examples=len(sentences), epochs=arguments.epochs)
        model.wv.save_word2vec_format(str(draft), binary=is_binary(arguments.output))
    print(f"{arguments.output}: {len(model.wv):,} vectors from {model.corpus_total_words:,} words")

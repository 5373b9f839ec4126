"""Training pair by pair, as both papers do, with a new sample of the pairs in each epoch."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch, registry

from spacy_ddi.corpus.reader import create_reader
from spacy_ddi.errors import InputError
from spacy_ddi.loading import relation_component
from spacy_ddi.pipeline.gold import GoldWindow, example_pair, make_pair_example


@registry.readers("spacy_ddi.Pairs.v1")
def create_pair_reader(
    path: Path | None, annotate: Sequence[str] = (), limit: int = 0
) -> Callable[[Language], list[Example]]:
    """Gives an Example for each pair that passes the component's filters.

    path (Path): A .spacy file, or a folder of them.
    annotate (list[str]): Frozen components, such as a parser, to run once on each text.
    limit (int): Read at most this many Docs; 0 reads all.
    """
    read = create_reader(path, relations=True, limit=limit)
    # spaCy asks for the data several times before it trains.
    return lru_cache(maxsize=1)(partial(_read_pairs, read=read, annotate=annotate))


@registry.batchers("spacy_ddi.PairSampler.v1")
def create_pair_sampler(
    size: int,
    negative_share: float = 1.0,
    oversample: Sequence[str] = (),
    oversample_share: float = 0.5,
    oversample_times: int = 6,
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches the Examples of spacy_ddi.Pairs.v1, sampled as in Wang et al. (2017).

    size (int): Pairs in a batch.
    negative_share (float): The share of the pairs without an interaction that an epoch draws.
    oversample (list[str]): Types of which an epoch draws `oversample_share`, and does so
        `oversample_times` times.
    """
    if not (0 <= negative_share <= 1 and 0 <= oversample_share <= 1):
        raise InputError("negative_share and oversample_share must be from 0 to 1. Correct them.")
    draws: dict[str | None, list[float]] = {None: [negative_share]}
    draws |= {kind: [oversample_share] * oversample_times for kind in oversample}
    return partial(_sample, size=size, draws=draws)


def _read_pairs(
    nlp: Language, read: Callable[[Language], Iterable[Example]], annotate: Sequence[str]
) -> list[Example]:
    examples = list(read(nlp))
    docs = [example.predicted for example in examples]
    for name in annotate:
        component = nlp.get_pipe(name)
        docs = list(component.pipe(docs) if hasattr(component, "pipe") else map(component, docs))
    relation = relation_component(nlp)
    return [
        make_pair_example(
            example, GoldWindow(replace(window, pairs=window.pairs[[number]]), [kind])
        )
        for example in map(Example, docs, (example.reference for example in examples))
        for window, types in relation.gold_windows(example)
        for number, kind in enumerate(types)
    ]


def _sample(
    examples: Iterable[Example], size: int, draws: dict[str | None, list[float]]
) -> Iterator[list[Example]]:
    by_type = defaultdict(list)
    for example in examples:
        if (pair := example_pair(example)) is None:
            raise InputError(
                "spacy_ddi.PairSampler.v1 takes pairs. In [corpora.train], set "
                '@readers = "spacy_ddi.Pairs.v1".'
            )
        by_type[pair.types[0]].append(example)
    drawn = [
        example
        for kind, pairs in by_type.items()
        for share in draws.get(kind, [1.0])
        for example in random.sample(pairs, round(share * len(pairs)))
    ]
    random.shuffle(drawn)
    yield from minibatch(drawn, size)

"""The dependency-based Bi-LSTM of Wang et al. (2017)."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np
from spacy.util import registry
from thinc.api import Model

from spacy_ddi.errors import InputError
from spacy_ddi.models.instances import Instance, make_instances, score_instances, word_distances
from spacy_ddi.models.nn.channels import Channels
from spacy_ddi.models.shim import TorchShim, get_shim
from spacy_ddi.models.trees import walk, word_heads
from spacy_ddi.models.types import Floats, Ints, PairScores, RelationModel, Window
from spacy_ddi.models.word_vectors import WordIds, initial_vectors, list_words

_BATCH_WORDS = 1200


@registry.architectures("spacy_ddi.DLSTM.v1")
def build_dlstm(
    channels: list[Literal["linear", "dfs", "bfs"]],
    directions: Literal["average", "concatenate"] = "average",
    word_width: int = 100,
    vectors: str | None = None,
    units: int = 300,
    dropout: float = 0.7,
    clip: float = 5.0,
    input_dropout: float = 0.0,
) -> RelationModel:
    """
    channels (list[str]): The orders to read in: the sentence's own ("linear"), or the dependency
        tree's, depth first ("dfs") or breadth first ("bfs").
    directions (str): How the outputs of the forward and the backward LSTM are combined.
    word_width (int): The width of the word vectors.
    vectors (str): A word2vec file or a spaCy pipeline to start from; by default, random vectors.
    units (int): The width of each LSTM.
    dropout (float): The share of the pooled features that training drops.
    clip (float): The largest norm of the gradient; 0 for no limit.
    input_dropout (float): The share of the word vectors' values that training drops. The paper
        drops none.
    """
    if not channels:
        raise InputError("The DLSTM has no channels. Give one or more of linear, dfs and bfs.")
    settings = {
        "word_width": word_width,
        "channels": list(channels),
        "units": units,
        "directions": directions,
    }
    return Model(
        "dlstm",
        _forward,
        init=partial(_initialize, vectors=vectors, dropout=dropout, input_dropout=input_dropout),
        dims={"nO": None},
        attrs={"settings": settings},
        shims=[TorchShim(WordChannels, clip=clip)],
    )


class WordChannels(Channels):
    """The network together with its vocabulary, so that the two are saved as one."""

    def __init__(self, *, words: list[str], **sizes: Any) -> None:
        super().__init__(vocabulary=len(words), **sizes)
        self.word_ids = WordIds(words)


def _initialize(
    model: RelationModel, X: list[Window], Y: Any = None, *, vectors: str | None, **training: float
) -> None:
    settings, words = model.attrs["settings"], list_words(X)
    shim = get_shim(model)
    module = shim.build(words=words, classes=model.get_dim("nO"), **settings, **training)
    module.word_vectors.data.copy_(initial_vectors(words, settings["word_width"], vectors))


def _forward(
    model: RelationModel, windows: list[Window], is_train: bool
) -> tuple[PairScores, Callable[[Floats], list[Window]]]:
    shim = get_shim(model)
    channels = shim.cfg["channels"]

    def stack(instances: list[Instance]) -> dict[str, Any]:
        words = shim.module.word_ids(instances)
        readings = [read_channel(channel, instances) for channel in channels]
        return {
            "words": np.stack([words[order] for order, _ in readings]),
            "distances": np.stack([distances[order] for order, distances in readings]),
            "lengths": np.array([len(instance.sentence) for instance in instances]),
        }

    needs_parse = set(channels) != {"linear"}
    instances = [
        instance
        for window in windows
        for instance in make_instances(window, word_heads(window) if needs_parse else ())
    ]
    return score_instances(shim, instances, stack, _BATCH_WORDS, is_train)


def read_channel(channel: str, instances: list[Instance]) -> tuple[Ints, Ints]:
    """The order of the instances' words, end to end, and each word's distances to both drugs."""
    if channel == "linear":
        linear = word_distances(instances)
        return np.arange(len(linear)), linear
    orders, distances = [], []
    start = 0
    for instance in instances:
        depth_first, breadth_first, depths = walk(instance.heads)
        orders.append(start + (depth_first if channel == "dfs" else breadth_first))
        distances.append(depths[:, None] - depths[[instance.first, instance.second]])
        start += len(depths)
    return np.concatenate(orders), np.concatenate(distances)

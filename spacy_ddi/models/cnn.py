"""The CNN of Suárez-Paniagua, Segura-Bedmar and Martínez (2017)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from spacy.util import registry
from thinc.api import Model

from spacy_ddi.errors import InputError
from spacy_ddi.models.instances import Instance, make_instances, score_instances, word_distances
from spacy_ddi.models.nn.convolution import Stages
from spacy_ddi.models.shim import TorchShim, get_shim
from spacy_ddi.models.types import Floats, PairScores, RelationModel, Window
from spacy_ddi.models.word_vectors import WordIds, initial_vectors, list_words

_BATCH_WORDS = 8000


@registry.architectures("spacy_ddi.CNN.v1")
def build_cnn(
    filter_sizes: list[int],
    position_width: int,
    word_width: int = 300,
    vectors: str | None = None,
    filters: int = 200,
    dropout: float = 0.5,
    max_norm: float = 3.0,
    layers: int = 1,
    two_stage: bool = False,
    input_dropout: float = 0.0,
) -> RelationModel:
    """
    filter_sizes (list[int]): The windows, in words.
    position_width (int): The width of each of the two position embeddings; 0 for none.
    word_width (int): The width of the word vectors.
    vectors (str): A word2vec file or a spaCy pipeline to start from; by default, random vectors.
    filters (int): How many filters there are of each size.
    dropout (float): The share of the pooled features that training drops.
    max_norm (float): The cap on the norm of each class's softmax weights; 0 for none.
    layers (int): How many convolutions are stacked. The paper has one.
    two_stage (bool): Detect with one network and type with another. The paper has one for both.
    input_dropout (float): The share of the word vectors' values that training drops. The paper
        drops none.
    """
    if min(filter_sizes, default=0) < 1 or layers < 1 or position_width < 0:
        raise InputError("Give the CNN filter_sizes and layers from 1, and position_width from 0.")
    settings = {
        "word_width": word_width,
        "position_width": position_width,
        "filter_sizes": list(filter_sizes),
        "filters": filters,
        "layers": layers,
        "two_stage": two_stage,
    }
    return Model(
        "cnn",
        _forward,
        init=partial(
            _initialize,
            vectors=vectors,
            dropout=dropout,
            input_dropout=input_dropout,
            max_norm=max_norm,
        ),
        dims={"nO": None},
        attrs={"settings": settings},
        shims=[TorchShim(WordStages, clip=0)],
    )


class WordStages(Stages):
    """The network together with its vocabulary, so that the two are saved as one."""

    def __init__(self, *, words: list[str], **sizes: Any) -> None:
        super().__init__(vocabulary=len(words), **sizes)
        self.word_ids = WordIds(words)


def _initialize(
    model: RelationModel, X: list[Window], Y: Any = None, *, vectors: str | None, **training: float
) -> None:
    settings, words = model.attrs["settings"], list_words(X)
    module = get_shim(model).build(words=words, classes=model.get_dim("nO"), **settings, **training)
    table = initial_vectors(words, settings["word_width"], vectors)
    for network in module.networks:
        network.word_vectors.data.copy_(table)


def _forward(
    model: RelationModel, windows: list[Window], is_train: bool
) -> tuple[PairScores, Callable[[Floats], list[Window]]]:
    shim = get_shim(model)

    def stack(instances: list[Instance]) -> dict[str, Any]:
        return {
            "words": shim.module.word_ids(instances),
            "distances": word_distances(instances),
            "lengths": np.array([len(instance.sentence) for instance in instances]),
        }

    instances = [instance for window in windows for instance in make_instances(window)]
    return score_instances(shim, instances, stack, _BATCH_WORDS, is_train)

"""Any spaCy encoder, such as one of spacy-transformers, run once per pair."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import Dropout, Linear, Model, chain
from thinc.types import Floats2d

from spacy_ddi.models.batching import batch_by_size
from spacy_ddi.models.instances import OTHER_DRUG, Instance, make_instances
from spacy_ddi.models.types import Floats, PairScores, RelationModel, Window

_BATCH_WORDS = 2000
# Words that any encoder knows, so that none needs new embeddings.
_OTHER, _FIRST, _SECOND = "drug", "@ drug @", "# drug #"


@registry.architectures("spacy_ddi.Transformer.v1")
def build_transformer(
    encoder: Model[list[Doc], list[Floats2d]], dropout: float = 0.1
) -> RelationModel:
    """
    encoder (Model): Gives a vector for each token. It must be the model's own and no listener,
        since it reads the sentence anew for each pair, with the names hidden and the two marked.
    dropout (float): The dropout rate on the pair's vector.
    """
    output: Model[Any, Any] = chain(Dropout(dropout), Linear())
    return Model(
        "transformer_pairs", _forward, init=_initialize, layers=[encoder, output], dims={"nO": None}
    )


def _initialize(model: RelationModel, X: Any = None, Y: Any = None) -> None:
    encoder, output = model.layers
    sample = [Doc(Vocab(), words=[_FIRST, _SECOND])]
    encoder.initialize(X=sample)
    pair = encoder.predict(sample)[0].reshape(1, -1)
    output.initialize(X=pair, Y=model.ops.alloc2f(1, model.get_dim("nO")))


def _forward(
    model: RelationModel, windows: list[Window], is_train: bool
) -> tuple[PairScores, Callable[[Floats], list[Window]]]:
    instances = [instance for window in windows for instance in make_instances(window)]
    logits = np.empty((len(instances), model.get_dim("nO")), np.float32)
    vocab = Vocab()
    callbacks = []
    for batch in batch_by_size([len(i.sentence) for i in instances], _BATCH_WORDS):
        logits[batch], callback = _score(model, [instances[n] for n in batch], vocab, is_train)
        callbacks += [(batch, callback)] if is_train else []

    def backprop(gradient: Floats) -> list[Window]:
        for batch, callback in callbacks:
            callback(gradient[batch])
        return []

    return PairScores(logits, np.arange(len(instances))), backprop


def _score(
    model: RelationModel, instances: list[Instance], vocab: Vocab, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    encoder, output = model.layers
    ops = model.ops
    tokens, backprop_encoder = encoder([_marked(i, vocab) for i in instances], is_train)
    drugs = [[instance.first, instance.second] for instance in instances]
    pairs = ops.xp.stack([vectors[two].ravel() for vectors, two in zip(tokens, drugs, strict=True)])
    logits, backprop_output = output(pairs, is_train)

    def backprop(gradient: Floats) -> None:
        by_token = [ops.xp.zeros_like(vectors) for vectors in tokens]
        by_pair = backprop_output(ops.xp.asarray(gradient))
        for vectors, two, pair in zip(by_token, drugs, by_pair, strict=True):
            vectors[two] = pair.reshape(2, -1)
        backprop_encoder(by_token)

    return ops.to_numpy(logits), backprop


def _marked(instance: Instance, vocab: Vocab) -> Doc:
    words = [_OTHER if word == OTHER_DRUG else word for word in instance.sentence]
    words[instance.first], words[instance.second] = _FIRST, _SECOND
    return Doc(vocab, words=words)

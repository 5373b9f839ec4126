"""Probabilities and loss for rows of class logits."""

import numpy as np

from spacy_ddi.models.types import Floats, Ints


def softmax(logits: Floats) -> Floats:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def cross_entropy(logits: Floats, truths: Ints, weights: Floats) -> tuple[float, Floats]:
    """The weighted sum of the rows' losses, and its gradient."""
    rows = np.arange(len(truths))
    gradient = softmax(logits)
    loss = -(weights * np.log(gradient[rows, truths] + 1e-12)).sum()
    gradient[rows, truths] -= 1
    return float(loss), gradient * weights[:, None]

"""What every architecture takes and gives, so that one component serves them all."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Model

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Window:
    """A sentence, or a stretch of a very long one, with the drug pairs to score in it.

    doc: The Doc, for architectures that need its tokens or its parse.
    start: Where `text` starts in the Doc's text.
    drugs: The character ranges of the drugs in `text`, sorted. They may overlap.
    pairs: (pairs, 2) indices into `drugs`, the lower first.
    inserted: The characters of `text` that the Doc lacks, put in for an unnamed drug.
    memo: What an architecture derived from the text. Copies with other pairs share it.
    """

    doc: Doc
    start: int
    text: str
    drugs: list[tuple[int, int]]
    pairs: Ints
    inserted: tuple[int, int] = (0, 0)
    memo: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def in_doc(self, offset: int) -> int:
        """Where a character of `text` is in the Doc's. An inserted one is at its neighbour."""
        first, end = self.inserted
        return self.start + (
            offset if offset < first else max(offset - end, -1 if first else 0) + first
        )


class PairScores(NamedTuple):
    """Scores for the pairs of a batch of windows.

    logits: (rows, classes). Class 0 is "no interaction".
    pairs: (rows,) the pair that each row scores, counted through the batch. A pair without a row
        does not interact. In training a pair may have several rows, each with its own loss.
    """

    logits: Floats
    pairs: Ints


RelationModel = Model[list[Window], PairScores]

# The normalized words of each sentence in. Out, for each sentence, logits of the shape
# (words, widths, classes) for the span of each width from each word. Class 0 is "no drug".
DrugModel = Model[list[list[str]], list[Floats]]

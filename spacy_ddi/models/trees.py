"""The dependency tree over a window's blinded words, and the two ways to walk it."""

from collections import deque
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from spacy.tokens import Token

from spacy_ddi.errors import InputError
from spacy_ddi.interaction import span_at
from spacy_ddi.models.instances import blind_words
from spacy_ddi.models.types import Ints, Window


class Walks(NamedTuple):
    """The words in either order, and each word's distance from its root."""

    depth_first: Ints
    breadth_first: Ints
    depths: Ints


def word_heads(window: Window) -> tuple[int, ...]:
    """The head of each blinded word, or -1. A drug of several tokens is its highest one."""
    if "heads" not in window.memo:
        window.memo["heads"] = _find_heads(window)
    heads: tuple[int, ...] = window.memo["heads"]
    return heads


@lru_cache(maxsize=10_000)
def walk(heads: tuple[int, ...]) -> Walks:
    """Children come in text order. So do trees, whose roots all have depth 0."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads):
        children[head].append(word)
    roots = children[-1]
    depth_first, stack = [], roots[::-1]
    while stack:
        depth_first.append(word := stack.pop())
        stack += reversed(children[word])
    breadth_first, queue = [], deque(roots)
    depths = np.zeros(len(heads), np.int64)
    while queue:
        breadth_first.append(word := queue.popleft())
        depths[children[word]] = depths[word] + 1
        queue += children[word]
    return Walks(np.array(depth_first), np.array(breadth_first), depths)


def _find_heads(window: Window) -> tuple[int, ...]:
    doc = window.doc
    if not doc.has_annotation("DEP"):
        raise InputError(
            "The DLSTM needs a dependency parse, and this Doc has none. Add a parser before "
            "ddi_relation: nlp.add_pipe('parser', source=spacy.load('en_core_web_sm'), "
            "before='ddi_relation'). In training, also list it in [corpora.train] annotate."
        )
    ranges = blind_words(window).ranges
    spans = [
        span_at(doc, window.in_doc(start), window.in_doc(end - 1) + 1) for start, end in ranges
    ]
    # A token that several words share belongs to the first. Thus a word's head is higher in the
    # parse or earlier in the text than the word is, and no cycle can arise.
    owners = {token.i: word for word, span in reversed(list(enumerate(spans))) for token in span}
    heads = []
    for word, span in enumerate(spans):
        line = min((_line_to_root(token) for token in span), key=len)
        heads.append(next((owners[i] for i in line if owners.get(i, word) != word), -1))
    return tuple(heads)


def _line_to_root(token: Token) -> list[int]:
    return [token.i, *(ancestor.i for ancestor in token.ancestors)]

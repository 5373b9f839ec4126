"""Tells which sentences of other data repeat a held-out one, perhaps with other drugs in it."""

import re
from collections import defaultdict
from collections.abc import Iterable

from spacy.tokens import Doc

from spacy_ddi.interaction import char_range
from spacy_ddi.pipeline.mentions import SPANS_KEY

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
# A sentence without this many characters in a row between its drugs is little but names.
_ANCHOR = 10
_LONGEST_NAME = 60


class HeldOut:
    """`sentence in HeldOut(docs)` compares lower-cased letters and digits, and no drug's name."""

    def __init__(self, docs: Iterable[Doc]) -> None:
        self._exact: set[str] = set()
        self._frames: dict[str, list[list[str]]] = defaultdict(list)
        for doc in docs:
            text, position, gaps = doc.text, 0, []
            self._exact.add(_key(text))
            for start, end in sorted(map(char_range, doc.spans[SPANS_KEY])):
                if start >= position:
                    gaps.append(_key(text[position:start]))
                position = max(position, end)
            gaps.append(_key(text[position:]))
            if len(gaps) > 1 and len(longest := max(gaps, key=len)) >= _ANCHOR:
                self._frames[longest[:_ANCHOR]].append(gaps)

    def __contains__(self, sentence: str) -> bool:
        key = _key(sentence)
        anchors = self._frames.keys() & {key[n : n + _ANCHOR] for n in range(len(key))}
        frames = (gaps for anchor in anchors for gaps in self._frames[anchor])
        return key in self._exact or any(_fills(gaps, key) for gaps in frames)


def _key(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text.lower())


def _fills(gaps: list[str], key: str) -> bool:
    """Whether the key is these gaps with a name between each two."""
    if not (key.startswith(gaps[0]) and all(gap in key for gap in gaps)):
        return False
    ends = {len(gaps[0])}
    for gap in gaps[1:]:
        starts = {end + length for end in ends for length in range(1, _LONGEST_NAME + 1)}
        ends = {start + len(gap) for start in starts if key.startswith(gap, start)}
    return len(key) in ends

"""BERT's word pieces.

Written here because `transformers`, which the optional spacy-transformers needs, and the current
`tokenizers` require versions of that library whose interfaces differ.
"""

_MAX_WORD_LENGTH = 100
# A longer run of pieces is a formula or a code, and says no more than the unknown piece does.
_MAX_PIECES = 8
_CACHE_SIZE = 100_000


class WordPieces:
    def __init__(self, pieces: list[str]) -> None:
        self._ids = {piece: number for number, piece in enumerate(pieces)}
        self._cache: dict[str, list[int]] = {}

    def __call__(self, word: str) -> list[int]:
        """The ids of a word's pieces, at least one. "[CLS]" and its like give their own."""
        ids = self._cache.get(word)
        if ids is None:
            if len(self._cache) >= _CACHE_SIZE:
                self._cache = {}
            ids = self._cache[word] = self._split(word) or [self._ids["[UNK]"]]
        return ids

    def _split(self, word: str) -> list[int] | None:
        if len(word) > _MAX_WORD_LENGTH:
            return None
        ids: list[int] = []
        while word:
            prefix = "##" if ids else ""
            end = next((n for n in range(len(word), 0, -1) if prefix + word[:n] in self._ids), 0)
            if not end or len(ids) == _MAX_PIECES:
                return None
            ids.append(self._ids[prefix + word[:end]])
            word = word[end:]
        return ids

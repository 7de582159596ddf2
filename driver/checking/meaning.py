"""Find sentences by the meaning of their words, so that "wife" finds "Spouse" and "married".

Each of a claim's tokens is matched with the nearest token of a sentence, by the reranker's vectors
of single tokens. No network runs, so a whole article takes a few milliseconds.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tdb.checking import conversion

Tokens = list[int]


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._vectors = np.load(folder / "words.npy", mmap_mode="r")

    def tokens(self, text: str) -> Tokens:
        """Never none, since they include the marks of the text's start and end."""
        return list(self._tokenizer.encode(text).ids)

    def matches(self, claim: str, names: str, sentences: Sequence[Tokens]) -> NDArray[np.float64]:
        """How much of each of the claim's tokens each sentence holds. A row sums to at most 1.

        The tokens of `names` are left out, since the articles' titles stand for them. A token
        weighs more if it is rare in English, and if few of these sentences have it.
        """
        # After its single characters, this vocabulary lists words from the commonest down.
        commonest = self._tokenizer.token_to_id("the") or 0
        own = set(self.tokens(claim)) - set(self.tokens(names))
        wanted = np.array(sorted(token for token in own if token > commonest), np.int64)
        tokens, places = np.unique(np.concatenate(sentences), return_inverse=True)
        cosines = (self._vectors[tokens] @ self._vectors[wanted].T)[places]
        starts = np.cumsum([0, *map(len, sentences[:-1])])
        nearest = np.maximum.reduceat(cosines, starts).clip(0)
        holders = (nearest > 0.99).sum(axis=0)
        weights = np.log1p(wanted - commonest) * np.log1p(len(sentences) / (1 + holders))
        return np.asarray(nearest * weights / weights.sum())


@cache
def load() -> Vocabulary:
    return Vocabulary(conversion.converted(conversion.RERANKER))

"""The record of which model encoded which contexts of a corpus, and that model's encoder."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from tdb import sql
from tdb.db import Connection, TdbError
from tdb.embedding import encoders
from tdb.embedding.encoders import Vectors

log = logging.getLogger("tdb")

# A folder may be retrained and a repository updated, so a model is known by its vector for this.
_PROBE = "The first known use of the name America dates back to 1507, on a map of the world."
_DRIFT = 0.05  # above what another device or precision changes, far below another model


@dataclass(frozen=True)
class Embedding:
    """One model's vectors for one variant of a corpus's contexts."""

    embedding_id: int
    corpus_id: int
    model: str
    context: str
    probe: list[float]
    query_prefix: str
    passage_prefix: str

    def model_has_changed(self) -> bool:
        """Whether the model of this name now gives other vectors than the stored ones."""
        now = probe(self.model)
        return len(now) != len(self.probe) or bool(np.linalg.norm(now - self.probe) > _DRIFT)

    def check_model(self) -> None:
        """Refuse a model that has changed."""
        if self.model_has_changed():
            raise TdbError(
                f"The model {self.model} has changed since it encoded this corpus. "
                "Restore it, or encode the corpus again: give `tdb embed` --model and --replace."
            )

    def encode(self, texts: Sequence[str], claims: bool = False) -> Vectors:
        """Vectors that can be compared with the stored ones."""
        self.check_model()
        if not texts:
            return np.empty((0, len(self.probe)), np.float32)
        prefix = self.query_prefix if claims else self.passage_prefix
        return encoders.load(self.model).encode([prefix + text for text in texts], claims)


@cache
def probe(model: str) -> Vectors:
    """What identifies a model: the vector that it gives a fixed sentence."""
    return encoders.load(model).encode([_PROBE]).ravel()


def encode_claims(conn: Connection, corpus_id: int, claims: Sequence[str]) -> Vectors | None:
    """The claims as the corpus's current model encodes them, or None if it has no vectors."""
    found = conn.execute(sql.queries("search/embeddings")["current"], {"corpus_id": corpus_id})
    if not (row := found.fetchone()):
        return None
    *embedding, behind = row
    if behind:
        _say_behind(conn)
    return Embedding(*embedding).encode(claims, claims=True)


@lru_cache(maxsize=1)
def _say_behind(_: Connection) -> None:
    """Once a connection, not for each batch of a long list of claims."""
    log.info("Articles loaded since the last `tdb embed` are matched by their words alone.")

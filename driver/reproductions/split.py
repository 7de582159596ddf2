"""Split a corpus by article, and draw the test queries, as section V of the paper does."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tdb import sql
from tdb.db import Connection

TEST_SHARE = 0.2
_SQL = sql.queries("reproductions/split")


class Split(NamedTuple):
    """The ids of the articles on each side."""

    corpus_id: int
    training: list[int]
    test: list[int]


class Query(NamedTuple):
    """A text to search for, with the identifiers that a search should return."""

    kind: str  # wikipedia, supports or refutes
    article: str  # Queries from one article are not independent.
    text: str
    relevant: list[str]


def hash_fraction(name: str, seed: str = "") -> float:
    """A number in [0, 1) that looks random, and is the same in every corpus and load order."""
    return int.from_bytes(hashlib.md5((seed + name).encode()).digest()[:6]) / 2**48


def hash_fractions(
    conn: Connection, corpus_id: int, together: Iterable[tuple[str, str]] = (), seed: str = ""
) -> dict[int, float]:
    """Each article's fraction. The titles in a pair share one, and so do chains of pairs."""
    groups: dict[str, set[str]] = {}
    for pair in together:
        joined = set(pair).union(*(groups.get(title, ()) for title in pair))
        groups.update(dict.fromkeys(joined, joined))
    articles = conn.execute(_SQL["articles"], {"corpus_id": corpus_id})
    return {
        article: hash_fraction(min(groups.get(name, [name])), seed) for article, name in articles
    }


def split_articles(
    conn: Connection,
    corpus_id: int,
    *,
    together: Iterable[tuple[str, str]] = (),
    seed: str = "",
    sample: float = 1.0,
) -> Split:
    """Put 80% of the articles in training and 20% in test, of all or of a share of them."""
    drawn = hash_fractions(conn, corpus_id, together, seed).items()
    return Split(
        corpus_id,
        training=[article for article, n in drawn if n >= 1 - (1 - TEST_SHARE) * sample],
        test=[article for article, n in drawn if n < TEST_SHARE * sample],
    )


@contextmanager
def training_only(conn: Connection, split: Split) -> Iterator[None]:
    """Let this connection see only the training articles, in the index and its statistics too.

    The others are deleted in a transaction that is rolled back. Readers do not notice, and a load
    of this corpus has to wait.
    """
    with conn.transaction(force_rollback=True):
        conn.execute(_SQL["keep_training"], split._asdict())
        yield


def wikipedia_queries(
    conn: Connection, split: Split, context: str = "title+sentence"
) -> list[Query]:
    """The test articles' prose sentences. Call this before `training_only`.

    A source that no training article cites is not relevant, and a sentence needs one that is.
    """
    rows = conn.execute(_SQL["wikipedia"], {**split._asdict(), "context": context})
    return [Query("wikipedia", *row) for row in rows]


def fever_queries(conn: Connection, split: Split) -> list[Query]:
    """The loaded FEVER-FRS claims whose evidence is in a training article."""
    return [Query(*row) for row in conn.execute(_SQL["fever"], split._asdict())]


def is_for_fitting(article: str) -> bool:
    """Whether tdb's weights are fitted on the FEVER claims about this article."""
    return hash_fraction(article, "fever") < 0.4

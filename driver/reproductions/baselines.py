"""The paper's two methods: BM25 over a pseudo-document for each source, and nearest contexts."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from tdb import sql
from tdb.db import Connection

_SQL = sql.queries("reproductions/baselines")


@contextmanager
def pseudo_documents(
    conn: Connection,
    corpus_id: int,
    context: str = "title+sentence",
    bags: Iterable[tuple[int, Sequence[str]]] | None = None,
) -> Iterator[None]:
    """Index each source by all of its contexts, for `rank_by_bm25` on this connection.

    The terms are the contexts' lexemes, unless `bags` gives each sentence_id its own.
    """
    corpus = {"corpus_id": corpus_id, "context": context}
    with conn.transaction(force_rollback=True), conn.cursor() as cursor:
        cursor.execute(_SQL["create_bags"])
        if bags is None:
            cursor.execute(_SQL["fill_bags"], corpus)
        else:
            with cursor.copy(_SQL["copy_bags"]) as copy:
                for sentence_id, terms in bags:
                    copy.write_row((sentence_id, list(terms)))
        cursor.execute(_SQL["create_index"])
        cursor.execute(_SQL["fill_index"], corpus)
        yield


def rank_by_bm25(
    conn: Connection, corpus_id: int, query: str | Sequence[str], k: int = 10
) -> list[str]:
    """The best identifiers for a text or for a bag of terms, inside `pseudo_documents`."""
    text, terms = (query, []) if isinstance(query, str) else ("", list(query))
    asked = {"corpus_id": corpus_id, "text": text, "terms": terms, "k": k}
    return [identifier for (identifier,) in conn.execute(_SQL["bm25"], asked)]


def rank_by_nearest(
    conn: Connection, embedding_id: int, vector: Sequence[float], neighbours: int = 100, k: int = 10
) -> list[str]:
    """The identifiers that the nearest contexts cite, in the order of those contexts."""
    asked = {"embedding_id": embedding_id, "vector": list(vector), "n": neighbours, "k": k}
    return [identifier for (identifier,) in conn.execute(_SQL["nearest"], asked)]

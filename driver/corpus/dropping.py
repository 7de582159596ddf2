"""Remove a corpus."""

from tdb import sql
from tdb.db import TdbError, connect, locks
from tdb.db.corpora import corpus_id
from tdb.db.dropping import freeing

_SQL = sql.queries("corpus/corpora")


def drop_corpus(name: str, *, db: str | None = None) -> None:
    """Remove a corpus with its articles, indexes and vectors. Readers see all of it or none."""
    with (
        connect(db) as conn,
        freeing(conn, "corpus", name) as resumed,
        locks.exclusive(conn, "corpus", name),
    ):
        try:
            params = {"corpus_id": corpus_id(conn, name)}
        except TdbError:
            if not resumed:
                raise
        else:
            with conn.transaction():
                conn.execute(_SQL["drop_embeddings"], params)
                conn.execute(_SQL["drop"], params)

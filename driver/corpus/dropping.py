"""Remove a corpus."""

from tdb import sql
from tdb.db import connect, locks
from tdb.db.corpora import corpus_id


def drop_corpus(name: str, *, db: str | None = None) -> None:
    """Remove a corpus with its articles, indexes and vectors, in one transaction."""
    with connect(db) as conn, locks.exclusive(conn, "corpus", name):
        conn.execute(sql.queries("corpus/corpora")["drop"], {"corpus_id": corpus_id(conn, name)})

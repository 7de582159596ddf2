"""`tdb load ratings`: store what the user thinks of each publisher."""

from typing import NamedTuple

from tdb import sql
from tdb.db import connect, locks
from tdb.db.corpora import corpus_id
from tdb.loaders.ratings import read_ratings
from tdb.loaders.tabular import Tabular


class LoadedRatings(NamedTuple):
    """How many addresses have a rating, and how many of them searches leave out."""

    addresses: int
    excluded: int


def load_ratings(
    file: Tabular, *, corpus: str | None = None, db: str | None = None
) -> LoadedRatings:
    """Put a file's ratings in place of the earlier ones, for one corpus or by default for all."""
    ratings, queries = read_ratings(file), sql.queries("search/ratings")
    with connect(db) as conn, locks.exclusive(conn, "the", "ratings"), conn.transaction():
        key = None if corpus is None else corpus_id(conn, corpus)
        conn.execute(queries["forget"], {"corpus_id": key})
        with conn.cursor().copy(queries["copy"]) as copy:
            for rating in ratings:
                copy.write_row((key, *rating))
    return LoadedRatings(len(ratings), sum(rating.excluded for rating in ratings))

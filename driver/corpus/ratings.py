"""`tdb load ratings`: store what the user thinks of each publisher."""

import logging
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from tdb import sql
from tdb.db import connect, locks
from tdb.db.corpora import corpus_id
from tdb.loaders.ratings import read_ratings
from tdb.loaders.tabular import Tabular

log = logging.getLogger("tdb")


class LoadedRatings(NamedTuple):
    """How many addresses have a rating, and how many of them searches leave out."""

    addresses: int
    excluded: int


def load_ratings(
    file: Tabular, *, corpus: str | None = None, db: str | None = None
) -> LoadedRatings:
    """Put a file's ratings in place of the earlier ones, for one corpus or by default for all."""
    ratings, queries = read_ratings(file), sql.queries("search/ratings")
    origin = Path(file).name if isinstance(file, str | PathLike) else None
    with connect(db) as conn, locks.transaction(conn, "the", "ratings"):
        key = None if corpus is None else corpus_id(conn, corpus)
        conn.execute(queries["forget"], {"corpus_id": key})
        with conn.cursor().copy(queries["copy"]) as copy:
            for rating in ratings:
                copy.write_row((key, *rating, origin))
        if corpus is None:
            _mention_corpora([name for (name,) in conn.execute(queries["corpora"])])
    return LoadedRatings(len(ratings), sum(rating.excluded for rating in ratings))


def _mention_corpora(names: list[str]) -> None:
    """One wiki's editors need not share another's verdicts."""
    log.info(
        "These ratings apply to all corpora, in any language%s. To keep them to one, load them "
        "with --corpus instead.",
        f": {', '.join(names)}, and any that you load later" if names else "",
    )

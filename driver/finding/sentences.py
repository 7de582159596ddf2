"""The verb `find_sentences`: the sentences of a corpus that best match a claim."""

from tdb import sql
from tdb.db import connect
from tdb.finding import claims as gather
from tdb.rows import Rows

_SQL = sql.queries("search/find")


def find_sentences(
    claim: str, *, k: int = 10, corpus: str = "wikipedia", db: str | None = None
) -> Rows:
    """The k sentences that best match a claim, cited or not, each with its sources."""
    claim = gather.checked(claim, "The claim")
    with connect(db) as conn:
        return Rows.fetch(conn, _SQL["sentences"], {"claim": claim, "k": k, "corpus": corpus})

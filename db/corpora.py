"""Find a corpus by name."""

from typing import Literal, get_args

from tdb import sql
from tdb.db import Connection, TdbError

# The variants in which a corpus gives each cited sentence.
Context = Literal["sentence", "title+sentence", "sentence+sentence"]
CONTEXTS = get_args(Context)


def corpus_id(conn: Connection, name: str) -> int:
    """The id of a corpus that must exist."""
    ids: dict[str, int] = dict(conn.execute(sql.queries("corpus/corpora")["names"]).fetchall())
    if name not in ids:
        fix = f"Choose one of: {', '.join(ids)}" if ids else "Load one with `tdb load wikipedia`"
        raise TdbError(f"There is no corpus called {name!r}. {fix}.")
    return ids[name]

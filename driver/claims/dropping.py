"""Drop a dataset, or one of its sources."""

from tdb.claims.record import STEPS, Loaded
from tdb.db import connect
from tdb.db.dropping import freeing


def drop_dataset(name: str, *, db: str | None = None) -> None:
    """Delete a dataset with its claims, truth and runs."""
    with connect(db) as conn, freeing(conn, "dataset", name) as is_resumed:
        if not is_resumed or conn.execute(STEPS["exists"], {"dataset": name}).rowcount:
            conn.execute(STEPS["drop_dataset"], {"dataset": name})


def drop_source(name: str, *, dataset: str, db: str | None = None) -> Loaded:
    """Withdraw a source's claims, and leave it out of later runs."""
    with connect(db) as conn, conn.transaction():
        return Loaded.by(
            conn, "load_at_once", {"drop": name}, dataset=dataset, kind="claims", files=[]
        )

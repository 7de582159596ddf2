"""List a dataset's rows in one of the public views."""

from tdb import sql
from tdb.db import Rows, TdbError, connect
from tdb.truth import datasets
from tdb.truth.methods import unknown


def show(view: str, dataset: str | None = None, *, db: str | None = None) -> Rows:
    """The rows of a public view for one dataset. `datasets` needs no name."""
    views = sql.queries("truth/show")
    if view not in views:
        raise unknown("view", view, list(views))
    if dataset is None and view != "datasets":
        raise TdbError(f"Name a dataset: `tdb show {view} DATASET`.")
    with connect(db) as conn:
        if dataset is not None:
            needs_no_run = view in ("datasets", "runs")
            (datasets.find if needs_no_run else datasets.published)(conn, dataset)
        return Rows.fetch(conn, views[view], {"dataset": dataset})

"""Pin or unpin one answer."""

from tdb import sql
from tdb.db import connect
from tdb.loaders.tabular.cells import spell

_STEPS = sql.queries("claims/deciding")


def pin(
    dataset: str,
    object: str,
    value: object,
    *,
    attribute: str | None = None,
    reason: str | None = None,
    db: str | None = None,
) -> None:
    """Pin an answer, which wins from the next run on. None pins that there is no answer."""
    asked = {"dataset": dataset, "object": object, "attribute": attribute, "reason": reason}
    with connect(db) as conn:
        conn.execute(_STEPS["pin"], asked | {"value": None if value is None else spell(value)[0]})


def unpin(
    dataset: str,
    object: str,
    *,
    attribute: str | None = None,
    reason: str | None = None,
    db: str | None = None,
) -> None:
    """Take a pin away, so that the next run decides again."""
    asked = {"dataset": dataset, "object": object, "attribute": attribute, "reason": reason}
    with connect(db) as conn:
        conn.execute(_STEPS["unpin"], asked)

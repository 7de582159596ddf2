"""Set a dataset's rules."""

from tdb.claims.record import STEPS
from tdb.db import connect


def set_rule(
    dataset: str,
    rule: str,
    value: object,
    *,
    attribute: str | None = None,
    source: str | None = None,
    db: str | None = None,
) -> None:
    """Set a rule, and apply it to all that was loaded. The value "auto" hands it back to tdb."""
    given = {"rule": rule, "value": str(value), "attribute": attribute, "source": source}
    with connect(db) as conn:
        conn.execute(STEPS["set_rule"], given | {"dataset": dataset})

"""Show why an answer won, and which answers changed."""

import logging

from tdb import sql
from tdb.db import Connection, Rows, TdbError, connect
from tdb.truth import datasets

log = logging.getLogger("tdb")

QUERIES = sql.queries("truth/review")


def explain(
    dataset: str, object: str, *, attribute: str | None = None, db: str | None = None
) -> Rows:
    """Each candidate value of an object, best first, with a row for each source that claims it."""
    with connect(db) as conn:
        found = datasets.published(conn, dataset)
        asked = {**found._asdict(), "dataset": dataset, "object": object, "attribute": attribute}
        if votes := Rows.fetch(conn, QUERIES["explain"], asked):
            return votes
        raise TdbError(_what_exists(conn, asked))


def diff(dataset: str, *, db: str | None = None) -> Rows:
    """The answers that differ between the previous run and the current one."""
    with connect(db) as conn:
        found = datasets.published(conn, dataset)
        changes = Rows.fetch(conn, QUERIES["changes"], {"dataset": dataset})
    if (previous := found.previous_run_id) is None:
        log.info("Run %s is the first, so there is nothing to compare it with.", found.run_id)
    else:
        new = sum(old_value is None for _, _, old_value, _ in changes)
        withdrawn = sum(new_value is None for *_, new_value in changes)
        log.info(
            f"From run {previous} to run {found.run_id}: {len(changes) - new - withdrawn:,} "
            f"overturned, {withdrawn:,} withdrawn, {new:,} new."
        )
    return changes


def _what_exists(conn: Connection, asked: dict[str, object]) -> str:
    def listed(query: str) -> list[str | None]:
        return [name for (name,) in conn.execute(QUERIES[query], asked)]

    if attributes := listed("attributes"):
        named = ", ".join(filter(None, attributes))
        fix = f"Choose from {named}." if named else "Leave out --attribute."
        return f"{asked['object']!r} has no attribute {asked['attribute']!r}. {fix}"
    similar = " or ".join(map(repr, listed("similar_objects")))
    fix = f"Did you mean {similar}?" if similar else "`tdb show truths` lists the objects."
    return f"Dataset {asked['dataset']!r} has no answer for {asked['object']!r}. {fix}"

"""Show why an answer won, and which answers changed."""

import logging
from datetime import UTC, date, datetime

from tdb import sql
from tdb.db import Connection, TdbError, connect
from tdb.rows import Rows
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


def members(dataset: str, object: str, *, db: str | None = None) -> Rows:
    """The members that were weighed for an object's sets."""
    with connect(db) as conn:
        return Rows.fetch(conn, QUERIES["members"], {"dataset": dataset, "object": object})


def diff(dataset: str, *, since: int | str | date | None = None, db: str | None = None) -> Rows:
    """The answers that have changed since a run, a date or a time. By default, the previous run."""
    with connect(db) as conn:
        found = datasets.published(conn, dataset)
        earlier = found.previous_run_id if since is None else _run_at(conn, found, since)
        asked = {"dataset": dataset, "dataset_id": found.dataset_id, "since": earlier}
        changes = Rows.fetch(conn, QUERIES["changes"], asked)
    if earlier is None:
        log.info("Run %s is the first, so there is nothing to compare it with.", found.run_id)
    else:
        new = sum(old_value is None for _, _, old_value, _ in changes)
        withdrawn = sum(new_value is None for *_, new_value in changes)
        log.info(
            f"From run {earlier} to run {found.run_id}: {len(changes) - new - withdrawn:,} "
            f"overturned, {withdrawn:,} withdrawn, {new:,} new."
        )
    return changes


def _run_at(conn: Connection, found: datasets.Dataset, since: int | str | date) -> int:
    """The run of that number, or the one that was current at that time."""

    def runs(time: date | None = None) -> dict[int, bool]:
        return dict(conn.execute(QUERIES["runs"], {"dataset_id": found.dataset_id, "time": time}))

    kept = [run for run, is_in_history in runs().items() if is_in_history]
    if str(since).isdecimal():
        if int(str(since)) not in kept:
            raise TdbError(
                f"Dataset {found.name!r} has no answers from a run {since}. "
                f"Its history goes from run {kept[0]} to run {kept[-1]}: see `tdb show runs`."
            )
        return int(str(since))
    try:
        time = datetime.fromisoformat(str(since))
    except ValueError:
        raise TdbError(
            f"--since cannot be {since!r}. Give a run's number, or a date such as 2026-01-31."
        ) from None
    if (run := max(runs(time if time.tzinfo else time.replace(tzinfo=UTC)), default=0)) < kept[0]:
        log.info("The history starts later than that, with run %s.", kept[0])
    return max(run, kept[0])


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

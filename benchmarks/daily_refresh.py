"""Refresh and solve 100,000 dated claims every day for a year, with 1% of them changing daily."""

import statistics
from datetime import date, timedelta

import numpy as np
import pandas as pd
from harness import arguments, heading, row, scratch_server, seconds

import tdb
from tdb.db import connect

SOURCES, OBJECTS = 10, 10_000
WEEK = 7
SIZE = """
SELECT sum(pg_total_relation_size(oid)) / 1e6::float8 FROM pg_class
WHERE relnamespace = 'tdb_truth'::regnamespace AND relkind = 'r'
"""


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--days", type=int, default=365)
    days, chance = parser.parse_args().days, np.random.default_rng(0)
    source, item = np.divmod(np.arange(SOURCES * OBJECTS), OBJECTS)
    feed = pd.DataFrame({"source": source, "object": item})

    def draw(rows: np.ndarray) -> np.ndarray:
        """A source gives an object's own value, or else one of five others."""
        is_right = chance.random(len(rows)) < 0.6 + 0.035 * source[rows]
        return np.where(is_right, 0, chance.integers(1, 6, len(rows)))

    variant = draw(np.arange(len(feed)))
    shown = {1 + WEEK, *(days * quarter // 4 for quarter in (1, 2, 3, 4))}
    with scratch_server() as server, connect() as conn:
        # Days pass in seconds here, so vacuum runs once a night and not by the clock.
        conn.execute("ALTER SYSTEM SET autovacuum = off")
        conn.execute("SELECT pg_reload_conf()")
        file, times, changes = server.home / "feed.csv", [], 0

        def refresh() -> None:
            nonlocal changes
            changes += tdb.load_claims(file, dataset="daily", time="day", replace=True).changed
            tdb.iterate("daily")

        heading("Day", "Seconds, median of the week", "Changes so far", "MB")
        for day in range(1, days + 1):
            rows = chance.choice(len(feed), len(feed) // 100, replace=False)
            drawn = draw(rows)
            while (same := drawn == variant[rows]).any():
                drawn[same] = draw(rows[same])
            variant[rows] = drawn
            feed["value"] = "code" + pd.Series(item * 6 + variant).astype(str)
            feed["day"] = date(2025, 1, 1) + timedelta(day)
            feed.to_csv(file, index=False)
            times.append(seconds(refresh))
            conn.execute("VACUUM")
            if day in shown:
                [(megabytes,)] = conn.execute(SIZE)
                row(day, statistics.median(times[-WEEK:]), f"{changes:,}", megabytes)


if __name__ == "__main__":
    main()

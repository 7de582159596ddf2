"""Time a feature through the CLI, the Python API and SQL, beside its floor.

A floor is the least work that the database has to do for the same data: a bare COPY in, or a plain
read of as many rows from an ordinary table. Each job opens its own connection, as a user's does.
"""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import psycopg
from harness import Job, command, heading, row, scratch_server, seconds

from tdb.db import Connection, connect
from tdb.db.connection import chosen_url

INTERFACES = ["cli", "api", "sql"]


class Timings:
    """Seconds by feature, and then by interface or `floor`."""

    def __init__(self, conn: Connection) -> None:
        self.conn = conn
        self.seconds: dict[str, dict[str, float]] = defaultdict(dict)

    def time(self, feature: str, floor: float, rounds: int = 1, **jobs: Job) -> None:
        self.seconds[feature]["floor"] = floor
        for interface, job in jobs.items():
            self.conn.execute("CHECKPOINT")  # so that no job pays for the writes of the last
            self.seconds[feature][interface] = seconds(job, rounds)

    def eight_readers(self, of: str, query: str, arguments: list[str]) -> None:
        """The floor is one reader doing all the work."""
        shares = [each(query, arguments[n::8]) for n in range(8)]
        with ThreadPoolExecutor(8) as pool:
            self.time(
                f"eight readers of {of}",
                seconds(each(query, arguments)),
                sql=lambda: list(pool.map(lambda job: job(), shares)),
            )

    def plain_read(self, query: str) -> float:
        """Seconds to read the query's rows from an ordinary table."""
        self.conn.execute(f"DROP TABLE IF EXISTS plain; CREATE TABLE plain AS {query}")
        return seconds(fetch("TABLE plain"), 3)


def cli(*words: object) -> Job:
    return lambda: command(*words)


def fetch(query: str) -> Job:
    return each(query, [None])


def each(query: str, arguments: list[str | None]) -> Job:
    """Run a query for each of its arguments, on one new connection."""

    def job() -> None:
        with psycopg.connect(chosen_url(None), autocommit=True) as conn:
            for argument in arguments:
                conn.execute(query, argument and [argument]).fetchall()

    return job


def compare_sizes(measure: Callable[..., str]) -> None:
    """`measure(timings, size, folder)` times every feature, and describes its input."""
    sizes = {}
    for size in ("small", "large"):
        with scratch_server() as server, connect() as conn:
            (folder := server.home / "files").mkdir()
            timings = Timings(conn)
            sizes[measure(timings, size, folder)] = timings.seconds
    small, large = sizes.values()
    print(f"\nMilliseconds, on {' and on '.join(sizes)}.")
    heading("Feature", "Small: CLI", "API", "SQL", "Large: CLI", "API", "SQL", "Floor", "Ratio")
    for feature, times in large.items():
        cells = [*map(small[feature].get, INTERFACES), *map(times.get, [*INTERFACES, "floor"])]
        # The CLI only adds its start-up, so the ratio is the API's, or SQL's if there is no verb.
        ratio = (times.get("api") or times["sql"]) / times["floor"]
        row(feature, *(f"{1000 * cell:,.0f}" if cell else "" for cell in cells), f"{ratio:.1f}")

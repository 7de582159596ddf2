"""Time the whole `tdb iterate` command against plain SQL, Crowd-Kit and truthdiscovery."""

import math
import random
import re
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from harness import Cost, arguments, command, heading, row, scratch_server, seconds, settle
from psycopg import ClientCursor

from tdb.db import Connection, connect

_, *_PARTS = re.split(r"-- name: (\w+)\n", Path(__file__).with_suffix(".sql").read_text())
SQL = dict(zip(_PARTS[::2], _PARTS[1::2], strict=True))
ROUNDS = 3


def iterate(conn: Connection, dataset: str, *options: object) -> Cost:
    """The median round. From a dataset's second run on, each also replaces the one before."""
    rounds = []
    for _ in range(1 if dataset == "tenfold" else ROUNDS):
        settle(conn)
        rounds.append(command("iterate", dataset, *options))
    return statistics.median_low(rounds)


def plain(conn: Connection, dataset: str) -> float:
    """Seconds for plurality-a in plain SQL, which may use parallel workers and stores nothing."""
    cursor = ClientCursor(conn)
    cursor.execute(SQL["plain_claims"], {"dataset": dataset})
    settle(conn)
    conn.execute("SET work_mem = '256MB'")
    [(objects,)] = conn.execute("SELECT count(DISTINCT object_id) FROM claim")
    trust = dict(conn.execute("SELECT DISTINCT source_id, 1::float8 FROM claim").fetchall())
    started = time.perf_counter()
    for _ in range(100):
        given = {"sources": list(trust), "reliabilities": list(trust.values()), "objects": objects}
        before, trust = trust, dict(cursor.execute(SQL["plain_step"], given).fetchall())
        if all(math.isclose(trust[source], before[source]) for source in trust):
            break
    return time.perf_counter() - started


def many_sources() -> Iterator[str]:
    rng = random.Random(1)
    skills = [rng.uniform(0.3, 0.9) for _ in range(10_000)]
    for item in range(30_000):
        for source in rng.sample(range(10_000), 10):
            value = 0 if rng.random() < skills[source] else rng.randint(1, 5)
            yield f"s{source},o{item},v{value}\n"


def many_facts() -> Iterator[str]:
    return (f"s{source},o,v{source % 10_000}\n" for source in range(10_001))


def peers(flight: Path) -> dict[str, float]:
    """Seconds on data already in memory. Crowd-Kit runs OneCoinDawidSkene."""
    sys.modules["truthdiscovery.graphs"] = mock.Mock(__all__=[])  # which would import cairo
    import pandas
    import truthdiscovery
    from crowdkit.aggregation import OneCoinDawidSkene

    claims = pandas.read_csv(flight, dtype=str, keep_default_na=False)
    coded = claims.apply(lambda column: pandas.factorize(column)[0])
    # With Flight's 2,407 values as labels, Crowd-Kit runs out of memory. So number them by object.
    labels = coded.groupby("object")["value"].rank(method="dense").astype(int)

    def crowd_kit(ids: pandas.DataFrame) -> float:
        frame = pandas.DataFrame({"worker": ids["source"], "task": ids["object"], "label": labels})
        return seconds(lambda: OneCoinDawidSkene().fit_predict(frame), ROUNDS)

    graph = truthdiscovery.Dataset(coded.itertuples(index=False, name=None))
    return {
        "Crowd-Kit, names as read": crowd_kit(claims),
        "Crowd-Kit, names as integers": crowd_kit(coded),
        "truthdiscovery Sums": seconds(lambda: truthdiscovery.Sums().run(graph), ROUNDS),
    }


def report(graph: str, method: str, cost: Cost, peer: str, its_seconds: float) -> None:
    ratio = its_seconds / cost.wall
    row(graph, f"`{method}`", cost.wall, round(cost.megabytes), peer, its_seconds, ratio)


def main() -> None:
    data = arguments(__doc__).parse_args().data / "claims"
    flight = data / "flight/claims.csv.gz"

    with scratch_server() as server, connect() as conn:
        files = {"small": data / "cf/claims.csv.gz", "Flight": flight}
        for name, lines in {"10,000 sources": many_sources(), "10,000 facts": many_facts()}.items():
            files[name] = server.home / f"{name}.csv"
            files[name].write_text("source,object,value\n" + "".join(lines))

        heading("Graph", "Method", "Seconds", "Python's MB", "Peer", "Seconds", "Ratio")
        costs = {}
        for name, file in files.items():
            command("load", "claims", file, "--dataset", name, "--as", "exact")
            costs[name] = iterate(conn, name, "--method", "plurality-a")
            report(name, "plurality-a", costs[name], "Plain SQL", plain(conn, name))
        others = {
            method: iterate(conn, "Flight", "--method", method, *options)
            for method, options in {
                "plurality": [], "auto": [], "sums": ["--epsilon", 0, "--max-iterations", 20],
            }.items()
        }  # fmt: skip

        ClientCursor(conn).execute(SQL["plain_claims"], {"dataset": "Flight"})
        command(
            "load", "claims", "--query", SQL["tenfold"], "--dataset", "tenfold", "--as", "exact"
        )
        cost = iterate(conn, "tenfold", "--method", "plurality-a")
        report("10 x Flight", "plurality-a", cost, "10 runs on Flight", 10 * costs["Flight"].wall)

    for peer, its_seconds in peers(flight).items():
        for method in ["plurality", "auto"] if "Crowd-Kit" in peer else ["sums"]:
            report("Flight", method, others[method], peer, its_seconds)


if __name__ == "__main__":
    main()

"""Time the whole `tdb iterate` command against plain SQL, Crowd-Kit and truthdiscovery."""

import math
import random
import re
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from harness import Cost, arguments, command, heading, row, scratch_server, seconds, settle
from psycopg import ClientCursor

from tdb.db import Connection, connect

_, *_PARTS = re.split(r"-- name: (\w+)\n", Path(__file__).with_suffix(".sql").read_text())
SQL = dict(zip(_PARTS[::2], _PARTS[1::2], strict=True))
ROUNDS = 3


def iterate(conn: Connection, dataset: str, *options: object, rounds: int = ROUNDS) -> Cost:
    """The median round. From a dataset's second run on, each also replaces the one before."""
    settle(conn)
    return statistics.median_low(command("iterate", dataset, *options) for _ in range(rounds))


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


def peers(data: Path) -> dict[tuple[str, str], dict[str, float]]:
    """For a graph and a method of tdb's, each peer's seconds on data already in memory."""
    sys.modules["truthdiscovery.graphs"] = mock.Mock(__all__=[])  # which would import cairo
    import pandas
    import truthdiscovery
    from crowdkit.aggregation import DawidSkene, OneCoinDawidSkene

    def crowd_kit(model: Any, claims: pandas.DataFrame) -> float:
        frame = claims.set_axis(["worker", "task", "label"], axis="columns")
        return seconds(lambda: model().fit_predict(frame), ROUNDS)

    flight, relevance = (
        pandas.read_csv(data / name / "claims.csv.gz", dtype=str, keep_default_na=False)
        for name in ("flight", "relevance")
    )
    coded = flight.apply(lambda column: pandas.factorize(column)[0])
    graph = truthdiscovery.Dataset(coded.itertuples(index=False, name=None))
    # With Flight's 2,407 values as labels, Crowd-Kit runs out of memory. So number them by object.
    labels = coded.groupby("object")["value"].rank(method="dense").astype(int)
    one_coin = {
        f"Crowd-Kit's one-coin model, on {name}": crowd_kit(
            OneCoinDawidSkene, claims.assign(value=labels)
        )
        for name, claims in {"names": flight, "integers": coded}.items()
    }
    sums = seconds(lambda: truthdiscovery.Sums().run(graph), ROUNDS)
    return {
        ("Flight", "plurality"): one_coin,
        ("Flight", "auto"): one_coin,
        ("Flight", "sums"): {"truthdiscovery's Sums": sums},
        ("relevance", "auto"): {"Crowd-Kit's Dawid-Skene": crowd_kit(DawidSkene, relevance)},
    }


def report(graph: str, method: str, cost: Cost, peer: str, its_seconds: float) -> None:
    ratio = its_seconds / cost.wall
    row(graph, f"`{method}`", cost.wall, round(cost.megabytes), peer, its_seconds, ratio)


def load(conn: Connection, data: Path, folder: Path) -> None:
    files = {name: data / name.lower() / "claims.csv.gz" for name in ("cf", "Flight", "relevance")}
    for name, lines in {"10,000 sources": many_sources(), "10,000 facts": many_facts()}.items():
        files[name] = folder / f"{name}.csv"
        files[name].write_text("source,object,value\n" + "".join(lines))
    for name, file in files.items():
        command("load", "claims", file, "--dataset", name, "--as", "exact")


def against_plain_sql(conn: Connection) -> dict[str, Cost]:
    costs = {}
    for name in ("cf", "Flight", "10,000 sources", "10,000 facts"):
        costs[name] = iterate(conn, name, "--method", "plurality-a")
        report(name, "plurality-a", costs[name], "Plain SQL", plain(conn, name))
    return costs


def tenfold(conn: Connection, flight: Cost) -> None:
    ClientCursor(conn).execute(SQL["plain_claims"], {"dataset": "Flight"})
    command("load", "claims", "--query", SQL["tenfold"], "--dataset", "tenfold", "--as", "exact")
    cost = iterate(conn, "tenfold", "--method", "plurality-a", rounds=1)
    report("10 x Flight", "plurality-a", cost, "10 runs on Flight", 10 * flight.wall)


def against_libraries(conn: Connection, data: Path) -> None:
    for (name, method), timed in peers(data).items():
        twenty_steps = ["--epsilon", 0, "--max-iterations", 20] * (method == "sums")
        cost = iterate(conn, name, "--method", method, *twenty_steps)
        for peer, its_seconds in timed.items():
            report(name, method, cost, peer, its_seconds)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the ten copies of Flight")
    options = parser.parse_args()
    data = options.data / "claims"
    with scratch_server() as server, connect() as conn:
        load(conn, data, server.home)
        heading("Graph", "Method", "Seconds", "Python's MB", "Peer", "Seconds", "Ratio")
        costs = against_plain_sql(conn)
        against_libraries(conn, data)
        if not options.quick:
            tenfold(conn, costs["Flight"])


if __name__ == "__main__":
    main()

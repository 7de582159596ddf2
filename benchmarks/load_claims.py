"""Time `tdb load claims`, and the run after it, against a bare COPY of the same file."""

import gzip
import re
from pathlib import Path

from harness import Cost, arguments, bare_copy, command, heading, row, scratch_server, seconds

from tdb.db import Connection, connect

HEADER = b"source,object,value\n"
FIRST = "the first load"
YEAR = re.compile(rb",20(?=1[12]-)")  # Each object's name starts with its day.


def load(conn: Connection, dataset: str, *words: object) -> Cost:
    conn.execute("CHECKPOINT")
    return command("load", "claims", "--dataset", dataset, *words)


def show(name: str, cost: Cost, floor: float, against: str = "the COPY") -> None:
    row(name, cost.wall, round(cost.megabytes), f"{cost.wall / floor:.2f}x {against}")


def write_inputs(flight: Path, folder: Path, scale: int) -> None:
    """Flight; `scale` copies with objects of their own; one source with 1% changed."""
    with (
        gzip.open(flight) as given,
        (folder / "flight.csv").open("wb") as once,
        (folder / "scaled.csv").open("wb") as scaled,
        (folder / "refresh.csv").open("wb") as refresh,
    ):
        given.readline()
        for file in (once, scaled, refresh):
            file.write(HEADER)
        while lines := given.readlines(1 << 20):
            block = b"".join(lines)
            once.write(block)
            scaled.writelines(YEAR.sub(b",%d" % (20 + n), block) for n in range(scale))
            own = [line for line in lines if line.startswith(b"flightview,")]
            own[::100] = [line.rsplit(b",", 1)[0] + b",changed\n" for line in own[::100]]
            refresh.writelines(own)


def one_round(conn: Connection, folder: Path, dataset: str) -> dict[str, Cost]:
    """The run is S&F's `plurality`."""
    costs = {"Bare COPY": Cost(bare_copy(conn, folder / "flight.csv"), 0, 0)}
    for name, file in [("First load", "flight"), ("One source again, 1% changed", "refresh")]:
        costs[name] = alone = load(conn, dataset, folder / f"{file}.csv")
        run = command("iterate", dataset, "--method", "plurality")
        costs[f"{name}, and its run"] = alone._replace(wall=alone.wall + run.wall)
    return costs


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--scale", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=3, help="the fastest one counts")
    options = parser.parse_args()

    with scratch_server() as server, connect() as conn:
        folder = server.home
        write_inputs(options.data / "claims/flight/claims.csv.gz", folder, options.scale)
        flight = folder / "flight.csv"
        conn.execute("ALTER SYSTEM SET autovacuum = off")  # Or it would join some rounds.
        conn.execute("SELECT pg_reload_conf()")
        rounds = [one_round(conn, folder, f"flight {n}") for n in range(options.rounds)]
        best = {name: min(costs[name] for costs in rounds) for name in rounds[0]}
        floor, first = best.pop("Bare COPY").wall, best["First load"].wall
        heading("Load", "Seconds", "Python's MB", "Against")
        row("Bare COPY", floor, "", "")
        for name, cost in best.items():
            show(name, cost, floor)
        show("The whole file again", load(conn, "flight 0", flight), floor)
        show("From `--query`", load(conn, "queried", "--query", "TABLE bare"), first, FIRST)
        called = seconds(lambda: conn.execute("CALL tdb.load_claims('called', 'TABLE bare')"))
        row("`CALL tdb.load_claims`", called, "", f"{called / first:.2f}x {FIRST}")
        if options.scale > 1:
            scaled = load(conn, "scaled", folder / "scaled.csv")
            show(f"{options.scale} times the claims", scaled, first, FIRST)


if __name__ == "__main__":
    main()

"""Time the whole `tdb load claims` command against a bare COPY of the same file."""

import gzip
import re
from pathlib import Path

from harness import Cost, arguments, bare_copy, command, heading, row, scratch_server

from tdb.db import Connection, connect

HEADER = b"source,object,value\n"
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
        rounds = [
            (bare_copy(conn, flight), load(conn, f"flight {n}", flight))
            for n in range(options.rounds)
        ]
        floor, first = map(min, zip(*rounds, strict=True))
        heading("Load", "Seconds", "Python's MB", "Against")
        row("Bare COPY", floor, "", "")
        show("First load", first, floor)
        show("The whole file again", load(conn, "flight 0", flight), floor)
        show("One source again, 1% changed", load(conn, "flight 0", folder / "refresh.csv"), floor)
        show("From `--query`", load(conn, "queried", "--query", "TABLE bare"), floor)
        scaled = load(conn, "scaled", folder / "scaled.csv")
        show(f"{options.scale} times the claims", scaled, first.wall, "the first load")


if __name__ == "__main__":
    main()

"""What the benchmarks share: a server of their own, timers, and tables printed as Markdown."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from tdb.db import Connection, connect
from tdb.db.server import LocalServer

Job = Callable[[], object]


class Cost(NamedTuple):
    """Seconds on the clock and of Python's CPU, and the peak memory of its largest process."""

    wall: float
    cpu: float
    megabytes: float


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of real data")
    return parser


@contextmanager
def scratch_server() -> Iterator[LocalServer]:
    """A new local server with default settings, which tdb uses from now on."""
    with tempfile.TemporaryDirectory() as home:
        server = LocalServer(Path(home))
        try:
            server.connect().close()
            os.environ["TDB_DATABASE_URL"] = server.url()
            with connect():
                pass
            yield server
        finally:
            server.stop()


def settle(conn: Connection) -> None:
    """Do now what the server would otherwise do in the background, during a timing."""
    conn.execute("VACUUM ANALYZE")
    conn.execute("CHECKPOINT")


def seconds(job: Job, rounds: int = 1) -> float:
    """The median of the rounds."""

    def once() -> float:
        started = time.perf_counter()
        job()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(rounds))


def command(*words: object) -> Cost:
    """Run tdb as a process. Memory is sampled, since ru_maxrss starts from this process's size."""
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as output, ThreadPoolExecutor(1) as thread:
        line = [sys.executable, "-m", "tdb.cli", *map(str, words)]
        process = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=output)
        ending = thread.submit(os.wait4, process.pid, 0)
        while not wait([ending], timeout=0.1).done:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, *(p.memory_info().rss for p in [process, *process.children()]))
        wall = time.perf_counter() - started
        _, status, usage = ending.result()  # with the workers, which it waited for
        if status:
            output.seek(0)
            sys.exit(f"tdb {words} failed:\n{output.read()}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, peak / 1e6)


def bare_copy(conn: Connection, file: Path) -> float:
    """Seconds to COPY a CSV file into a new table, `bare`, of text columns and no index."""

    def copy_file() -> None:
        with conn.cursor().copy("COPY bare FROM STDIN (FORMAT csv)") as copy:
            while block := rows.read(1 << 17):
                copy.write(block)

    with file.open("rb") as rows:
        columns = ", ".join(f"{name} text" for name in rows.readline().decode().split(","))
        conn.execute(f"DROP TABLE IF EXISTS bare; CREATE TABLE bare ({columns})")
        conn.execute("CHECKPOINT")
        return seconds(copy_file)


def heading(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells: object) -> None:
    spelt = (f"{cell:,.2f}" if isinstance(cell, float) else cell for cell in cells)
    print("|", " | ".join(map(str, spelt)), "|", flush=True)

"""Read dumps, and time `tdb load wikipedia` on both sides of the connection."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil
from harness import Cost, command

from tdb.db.server import LocalServer
from tdb.loaders.corpus import dump


def articles(dumps: list[Path]) -> Iterator[tuple[str, str]]:
    """The title and wikitext of each."""
    for path in dumps:
        with path.open("rb") as file:
            yield from ((p.label, p.content[0]) for p in dump.read(file) if p.content)


def load(server: LocalServer, dumps: Sequence[Path]) -> tuple[Cost, float]:
    """The command's cost, and the server's CPU seconds, with writing out what it had buffered."""
    pid = postmaster(server).pid
    time.sleep(0.2)  # for earlier sessions to end
    before = _cpu(pid)
    cost = command("load", "wikipedia", *dumps, "--db", server.url())
    with server.connect() as conn:
        conn.execute("CHECKPOINT")
    time.sleep(0.2)  # for the server to reap its sessions
    return cost, _cpu(pid) - before


def postmaster(server: LocalServer) -> psutil.Process:
    """The parent of all of the server's processes."""
    return psutil.Process(int((server.cluster.path / "postmaster.pid").read_text().split()[0]))


def _cpu(pid: int) -> float:
    """User and system time of a process and of its children, living or not."""
    process = psutil.Process(pid)
    try:
        return sum(sum(p.cpu_times()[:4]) for p in [*process.children(), process])
    except psutil.NoSuchProcess:  # a child has ended, and now counts in its parent
        return _cpu(pid)

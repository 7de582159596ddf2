"""The CPU time of `tdb load wikipedia`, against only calling mwparserfromhell on each page.

Then the share of that time which each process takes when there are 16 workers, on any machine.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import mwparserfromhell
import psutil
from harness import arguments, heading, row, scratch_server
from loading import articles, load, postmaster

from tdb.db.server import LocalServer
from tdb.loaders.pool import workers

WITH_16_WORKERS = "import loky; loky.cpu_count = lambda: 16; from tdb.cli.main import main; main()"


def parse_only(texts: list[str]) -> float:
    """The peer's CPU seconds, without decompression or XML."""
    started = time.process_time()
    for text in texts:
        mwparserfromhell.parse(text)
    return time.process_time() - started


def by_process(server: LocalServer, dumps: list[Path]) -> dict[str, list[float]]:
    """The CPU seconds of each process, as last sampled, by its kind."""
    line = [sys.executable, "-c", WITH_16_WORKERS, "load", "wikipedia", *dumps]
    command, seconds = psutil.Popen(line, stdout=subprocess.DEVNULL), {}
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            for kind, processes in [
                ("The command", [command]),
                ("Readers and workers", command.children()),
                ("PostgreSQL", postmaster(server).children()),
            ]:
                seconds.setdefault(kind, {}).update({p: sum(p.cpu_times()[:2]) for p in processes})
        time.sleep(0.1)
    if command.returncode:
        sys.exit("The load failed.")
    return {kind: list(each.values()) for kind, each in seconds.items()}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--files", default="articles-[1-4].xml.bz2", help="in its wikipedia/")
    options = parser.parse_args()
    dumps = sorted((options.data / "wikipedia").glob(options.files))
    with scratch_server() as server:
        cost, server_cpu = load(server, dumps)
    texts = [text for _, text in articles(dumps)]
    with workers() as pool:  # on all cores, as the load was
        peer = sum(pool.map(parse_only, (texts[n : n + 50] for n in range(0, len(texts), 50))))

    size = sum(len(text.encode()) for text in texts) / 1e6
    heading(f"{len(texts):,} articles, {size:.0f} MB of wikitext", "CPU seconds", "Ratio")
    for name, seconds in [
        ("`mwparserfromhell.parse` alone", peer),
        ("`tdb load wikipedia`", cost.cpu + server_cpu),
        ("of which the command and its workers", cost.cpu),
        ("of which PostgreSQL, with the lexical index", server_cpu),
    ]:
        row(name, f"{seconds:.1f}", seconds / peer)
    print(f"\nOn the clock: {cost.wall:.1f} s. Largest process: {cost.megabytes:.0f} MB.")

    with scratch_server() as server:
        kinds = by_process(server, dumps)
    total = sum(map(sum, kinds.values()))
    heading("With 16 workers", "CPU seconds", "Share of the busiest process")
    for kind, each in kinds.items():
        row(kind, f"{sum(each):.1f}", f"{max(each) / total:.1%}")


if __name__ == "__main__":
    main()

"""The CPU time of `tdb load wikipedia`, against only calling mwparserfromhell on each page."""

import time

import mwparserfromhell
from harness import arguments, heading, row, scratch_server
from loading import articles, load

from tdb.loaders.pool import workers


def parse_only(texts: list[str]) -> float:
    """The peer's CPU seconds, without decompression or XML."""
    started = time.process_time()
    for text in texts:
        mwparserfromhell.parse(text)
    return time.process_time() - started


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
        ("of which the reader and workers", cost.cpu),
        ("of which PostgreSQL, with the lexical index", server_cpu),
    ]:
        row(name, f"{seconds:.1f}", seconds / peer)
    print(f"\nOn the clock: {cost.wall:.1f} s. Largest process: {cost.megabytes:.0f} MB.")


if __name__ == "__main__":
    main()
